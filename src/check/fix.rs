//! Searches for probes that meet the requirements, and differ little from the manifest's.

use super::measure::measure;
use super::requirements::{Requirement, Shortfall, meets, shortfalls};
use super::slow_start::escapes_startup_probe;
use super::tester::Tester;
use super::{Figure, Figures, Unbounded};
use crate::analysis::search::{greatest, least};
use crate::kernel::Time;
use crate::spec::{Container, Probe, Requirements, Settings, Workload, limits};

/// Kubernetes' default. Below it a probe is easily tripped, so that is the last resort.
const USUAL_THRESHOLD: u32 = 3;
/// The round periods that are tried when the manifest's is too slow.
const SHORTER_PERIODS: [Time; 3] = [Time::secs(5), Time::secs(2), Time::secs(1)];
/// A new startup probe asks often, so that it adds little to a quick start.
const STARTUP_PERIOD: Time = Time::secs(5);
/// Past this, Kubernetes' default period adds little either, and keeps the threshold readable.
const VERY_SLOW_START: Time = Time::secs(600);
const DEFAULT_PERIOD: Time = Time::secs(10);

/// More than the lags from a start until a probe worker can see it, with the cut of its timestamp.
const LATEST_STATUS: Time = Time::secs(3);

/// The container with probes that were found to meet every requirement, and what they give.
pub struct Fix {
    pub container: Container,
    pub figures: Figures,
}

/// Why there is no fix.
pub enum Conflict {
    /// No timing makes this container restart when it hangs.
    CannotRestart(Unbounded),
    /// The quickest restart that was found, with the stall that had to be tolerated.
    TooTight { stall: Option<Time>, quickest: Time },
    /// A postStart hook kills a start of any length.
    PostStart,
    /// The experiments do not get as far as the requirement.
    Untried(Unbounded),
    /// It would take more failures in a row than `check` tries.
    TooLong(Requirement),
}

struct Fitter<'t, 'a> {
    tester: &'t mut Tester<'a>,
    required: Requirements,
}

/// The liveness probe comes first, since it also decides how slow a start may be.
pub fn fix(
    tester: &mut Tester<'_>,
    required: Requirements,
    unmet: &[Shortfall],
) -> Result<Fix, Conflict> {
    for shortfall in unmet {
        match (shortfall.requirement, &shortfall.worst) {
            (Requirement::Startup, _) if tester.container.post_start_needs_app() => {
                return Err(Conflict::PostStart);
            }
            (Requirement::Startup | Requirement::Stall, Err(why)) => {
                return Err(Conflict::Untried(*why));
            }
            _ => {}
        }
    }
    let mut fitter = Fitter { tester, required };
    if !fitter.meets(Requirement::Stall) || !fitter.meets(Requirement::RestartWithin) {
        fitter.fit_liveness()?;
    }
    if !fitter.meets(Requirement::Startup) {
        fitter.fit_startup()?;
    }
    let figures = Figures::measure(tester);
    match shortfalls(&figures, required).first() {
        Some(shortfall) => Err(Conflict::TooLong(shortfall.requirement)),
        None => Ok(Fix {
            container: tester.container.clone(),
            figures,
        }),
    }
}

/// The container with a startup probe that asks what its liveness probe does, and that protects the
/// run after a kill too. Its threshold is yet to be fitted to a start of this length.
pub fn add_startup_probe(
    settings: Settings,
    workload: &Workload,
    index: usize,
    start: Time,
) -> Option<Container> {
    let mut fitter = Fitter {
        tester: &mut Tester::new(settings, workload, index),
        required: Requirements {
            startup: Some(start),
            ..Requirements::default()
        },
    };
    let probe = fitter.close_gap_after_kill(fitter.new_startup_probe()?);
    Some(Container {
        startup_probe: Some(probe),
        ..fitter.tester.container.clone()
    })
}

impl Fitter<'_, '_> {
    fn meets(&mut self, requirement: Requirement) -> bool {
        let Some(required) = requirement.of(self.required) else {
            return true;
        };
        requirement.figures().iter().all(|&figure| {
            meets(
                figure,
                measure(self.tester, figure).map(|bounds| bounds.span),
                required,
            )
        })
    }

    fn try_liveness(&mut self, probe: Probe) {
        self.tester.try_out(Container {
            liveness_probe: Some(probe),
            ..self.tester.container.clone()
        });
    }

    fn try_startup(&mut self, probe: Probe) {
        self.tester.try_out(Container {
            startup_probe: Some(probe),
            ..self.tester.container.clone()
        });
    }

    /// Changes the period only where no threshold and grace will do.
    fn fit_liveness(&mut self) -> Result<(), Conflict> {
        if Requirement::RestartWithin.of(self.required).is_some() {
            measure(self.tester, Figure::HangToRestart).map_err(Conflict::CannotRestart)?;
        }
        let Some(old) = self.tester.container.liveness_probe.clone() else {
            return Err(Conflict::TooLong(Requirement::Stall));
        };
        let shorter = SHORTER_PERIODS
            .into_iter()
            .filter(|&period| period < old.period_seconds);
        for period_seconds in std::iter::once(old.period_seconds).chain(shorter) {
            if let Some(probe) = self.fit_at_period(&Probe {
                period_seconds,
                ..old.clone()
            })? {
                self.try_liveness(probe);
                return Ok(());
            }
        }
        // The probe that was tried last is the quickest.
        let restart =
            measure(self.tester, Figure::HangToRestart).map_err(Conflict::CannotRestart)?;
        Err(Conflict::TooTight {
            stall: self.required.stall,
            quickest: restart.span.max,
        })
    }

    /// Tries the threshold down to the usual one, then a shorter grace, then a lower threshold.
    fn fit_at_period(&mut self, old: &Probe) -> Result<Option<Probe>, Conflict> {
        let with_threshold = |failure_threshold| Probe {
            failure_threshold,
            ..old.clone()
        };
        let with_grace = |threshold, seconds: u32| Probe {
            termination_grace_period_seconds: Some(Time::secs(seconds.into())),
            ..with_threshold(threshold)
        };
        let lowest = least(1..=limits::CHECKED_FAILURES, |threshold| {
            self.try_liveness(with_threshold(threshold));
            self.meets(Requirement::Stall)
        })
        .ok_or(Conflict::TooLong(Requirement::Stall))?;
        let highest = old.failure_threshold.max(lowest);
        let usual = old.failure_threshold.min(USUAL_THRESHOLD).max(lowest);
        let of_pod = self.tester.workload.pod.termination_grace_period_seconds;
        let old_grace = old.termination_grace_period_seconds.unwrap_or(of_pod);
        let graces = 1..=(old_grace.whole_secs() as u32).max(1);

        let mut is_quick = |probe| {
            self.try_liveness(probe);
            self.meets(Requirement::RestartWithin)
        };
        if let Some(threshold) = greatest(usual..=highest, |tried| is_quick(with_threshold(tried)))
        {
            return Ok(Some(with_threshold(threshold)));
        }
        for threshold in (lowest..=usual).rev() {
            if let Some(grace) = greatest(graces.clone(), |tried| {
                is_quick(with_grace(threshold, tried))
            }) {
                return Ok(Some(with_grace(threshold, grace)));
            }
        }
        Ok(None)
    }

    fn fit_startup(&mut self) -> Result<(), Conflict> {
        let too_long = || Conflict::TooLong(Requirement::Startup);
        let old = self.tester.container.startup_probe.clone();
        let old = old
            .or_else(|| self.new_startup_probe())
            .ok_or_else(too_long)?;
        let old = self.close_gap_after_kill(old);
        let with_threshold = |failure_threshold| Probe {
            failure_threshold,
            ..old.clone()
        };
        let threshold = least(1..=limits::CHECKED_FAILURES, |threshold| {
            self.try_startup(with_threshold(threshold));
            self.meets(Requirement::Startup)
        });
        self.try_startup(with_threshold(threshold.ok_or_else(too_long)?));
        Ok(())
    }

    /// In 1.35 to 1.37 liveness checks a run that replaces a killed one until the startup probe's next
    /// tick. So that tick must come before liveness can fail: by a shorter period or, failing that,
    /// by an initial delay on liveness. Returns the startup probe to go on with.
    fn close_gap_after_kill(&mut self, old: Probe) -> Probe {
        let shorter = SHORTER_PERIODS
            .into_iter()
            .filter(|&period| period < old.period_seconds);
        for period_seconds in std::iter::once(old.period_seconds).chain(shorter) {
            let probe = Probe {
                period_seconds,
                ..old.clone()
            };
            self.try_startup(probe.clone());
            let worst =
                measure(self.tester, Figure::SlowestRestart).map(|bounds| bounds.witnesses.min);
            if !worst.is_ok_and(|worst| escapes_startup_probe(self.tester, &worst)) {
                return probe;
            }
        }
        let liveness = self
            .tester
            .container
            .liveness_probe
            .clone()
            .expect("it has just killed a run");
        self.try_liveness(Probe {
            initial_delay_seconds: old.period_seconds + LATEST_STATUS,
            ..liveness
        });
        old
    }

    /// It asks what the liveness probe does.
    fn new_startup_probe(&self) -> Option<Probe> {
        let is_very_slow = self.required.startup > Some(VERY_SLOW_START);
        Some(Probe {
            initial_delay_seconds: Time::ZERO,
            period_seconds: if is_very_slow {
                DEFAULT_PERIOD
            } else {
                STARTUP_PERIOD
            },
            termination_grace_period_seconds: None,
            ..self.tester.container.liveness_probe.clone()?
        })
    }
}
