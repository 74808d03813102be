//! Why a probe failed, and what would cure it.
//!
//! `rule_out.rs` drops the explanations that a fact excludes, and `prefer.rs` finds a fact that
//! speaks for one. `hypothesis.rs` makes an app of each that is left, `fit.rs` holds its simulation to
//! the facts, and `fix.rs` tries a change of the manifest on it. `load.rs` adds why an app may be slow.

mod failing;
mod fit;
mod fix;
mod hypothesis;
mod load;
mod model;
mod prefer;
mod rule_out;

pub use failing::Passed;
pub use fit::{Fact, Fitted};
pub use fix::{Fix, Remedy};
pub use model::Model;
pub use prefer::Preference;
pub use rule_out::Exclusion;

use super::judge::{Cause, Group};
use crate::spec::words;
use failing::Failing;

words!(
    /// Why a probe failed. `docs/diagnose.md` describes each.
    #[non_exhaustive]
    Explanation {
        SlowStart = "slow-start", WrongPort = "wrong-port", WrongPath = "wrong-path",
        SlowAnswers = "slow-answers", StopsAnswering = "stops-answering", Outage = "outage",
        ProbeBroken = "probe-broken", Unreachable = "unreachable",
        Throttled = "throttled", Overloaded = "overloaded",
    }
);

/// What simulation adds to a verdict.
#[derive(Default)]
pub struct Explained {
    /// The best first.
    pub fitting: Vec<Fitted>,
    /// The fact that puts the first before the others. With none they tie.
    pub preference: Option<Preference>,
    pub ruled_out: Vec<(Explanation, Exclusion)>,
    /// The pod with the app of the cause or of the first explanation, where there is one to simulate.
    pub model: Option<Model>,
    pub fix: Option<Fix>,
}

pub fn explain(group: &Group) -> Explained {
    let (case, verdict) = (&group.cases[0], group.verdict);
    let base = Model::of(case, verdict);
    let Some(kind) = verdict.probe else {
        return Explained {
            model: hypothesis::of_cause(case, verdict).map(|hypothesis| base.with(hypothesis)),
            ..Explained::default()
        };
    };
    let failing = Failing::of(group, &base, kind);
    let (fitting, ruled_out) = fit::explain(&failing, &base);
    let best = fitting.first();
    // The model has no trouble that comes and goes.
    let is_steady = !matches!(verdict.cause, Cause::ProbeFlaps | Cause::ProbeErrors);
    Explained {
        preference: failing.preference(&fitting),
        model: best
            .filter(|_| is_steady)
            .map(|best| base.with(best.hypothesis.clone())),
        fix: fix::fix(&failing, &base, &fitting),
        fitting: failing.with_causes_of_slowness(fitting.clone()),
        ruled_out,
    }
}
