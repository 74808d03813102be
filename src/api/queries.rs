//! What kubectl would say of a run, and why.

use std::collections::BTreeSet;
use std::io::Write;

use super::{Error, Playback};
use crate::analysis::wait::{Shown, Until, Wait};
use crate::input::{Diagnostic, ErrorKind, nearest};
use crate::kernel::Time;
use crate::spec::{ObjectId, Span, limits};
use crate::trace::{ClusterState, Detail, Header, Of};
use crate::view::describe::Described;
use crate::view::explain::Explain;
use crate::view::get::{Series, get, others};

/// What kubectl would print at a moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Printed {
    /// It is empty where nothing that was asked for exists just then.
    pub text: String,
    /// The run's end, if that came before the moment. The text is then of its last state.
    pub ended_at: Option<Time>,
}

/// How a wait ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Waited {
    /// When the condition was first met, or `None` after a timeout.
    pub met: Option<Time>,
    /// The object was not there when the waiting began, so the wait failed at once.
    pub is_not_found: bool,
    /// Its deletion was waited for, and up to then nothing had had its name.
    pub was_never_there: bool,
    /// Each object that was waited on, as `kind/name`, with what it showed last.
    pub objects: Vec<(String, Shown)>,
    /// Why an operator's condition is False: each that it waits for in turn, and last the cause.
    pub blame: Vec<String>,
    /// The run's end, if that cut the wait short.
    pub ended_at: Option<Time>,
}

/// Each takes `all`, a kind or `KIND/NAME`, and a moment. With no moment it is the end.
impl Playback<'_> {
    /// How far past its moment a run must reach for `explain` to see what comes next. It is more
    /// than the longest wait.
    pub const LOOK_AHEAD: Time = crate::view::explain::LOOK_AHEAD;

    /// `kubectl get`.
    pub fn get(self, of: &str, at: Option<Time>) -> Result<Printed, Error> {
        let (text, ended_at) = self.get_with(of, at, get)?;
        Ok(Printed { text, ended_at })
    }

    /// What `show` makes of the objects at the moment, and the run's end if that came before.
    pub(super) fn get_with<T>(
        self,
        of: &str,
        at: Option<Time>,
        show: impl FnOnce(&ClusterState, &Header, &Of, Time) -> T,
    ) -> Result<(T, Option<Time>), Error> {
        let of = Of::new(of);
        let mut state = ClusterState::default();
        let played = self.player.play_until(at, Detail::Counts, |record| {
            state.apply(record);
            Ok(())
        })?;
        if of.rows(&state, &self.header).is_empty() && others(&state, &self.header, &of).is_empty()
        {
            check_known(&of, &self.header, &state)?;
        }
        Ok((show(&state, &self.header, &of, played.now), played.ended_at))
    }

    /// Writes `kubectl get` again at each interval. Returns the run's end, if that came before `last`.
    pub fn get_every(
        self,
        of: &str,
        every: Time,
        last: Option<Time>,
        mut out: impl Write,
    ) -> Result<Option<Time>, Error> {
        let check_count = |end: Time| {
            if every > Time::ZERO && end.millis() / every.millis() <= limits::MOMENTS {
                return Ok(());
            }
            let most = limits::MOMENTS;
            let message = format!(
                "--every {every} is past the limit of {most} moments; give a longer interval"
            );
            Err(Error::new(ErrorKind::Limit, message))
        };
        check_count(last.or(self.header.duration).unwrap_or_default())?;
        let of = Of::new(of);
        let mut series = Series::new(&self.header, &of);
        let mut next = every;
        let mut print_until = |state: &ClusterState, last: Time| -> Result<(), Error> {
            while next <= last {
                out.write_all(series.at(state, next).as_bytes())?;
                next += every;
            }
            Ok(())
        };
        let mut state = ClusterState::default();
        let played = self.player.play_until(last, Detail::Counts, |record| {
            check_count(record.t)?;
            print_until(&state, record.t - Time::MILLISECOND)?;
            state.apply(record);
            Ok(())
        })?;
        print_until(&state, played.now)?;
        Ok(played.ended_at)
    }

    /// The lifecycle parts of `kubectl describe`.
    pub fn describe(self, of: &str, at: Option<Time>) -> Result<Printed, Error> {
        let of = Of::new(of);
        let mut described = Described::new(&self.header);
        let played = self.player.play_until(at, Detail::Full, |record| {
            described.note(record);
            Ok(())
        })?;
        let text = described.describe(&of, played.now);
        if text.is_empty() {
            check_known(&of, &self.header, &described.state)?;
        }
        Ok(Printed {
            text,
            ended_at: played.ended_at,
        })
    }

    /// The pods' story or, at a moment, why they are as they are and what comes next.
    pub fn explain(self, of: &str, at: Option<Time>) -> Result<String, Error> {
        self.explain_with(of, at, |explain, _, end| explain.finish(end))
    }

    /// What `tell` makes of the story and the run's end.
    pub(super) fn explain_with<T>(
        self,
        of: &str,
        at: Option<Time>,
        tell: impl FnOnce(Explain<'_>, &Header, Time) -> T,
    ) -> Result<T, Error> {
        let of = Of::new(of);
        let mut explain = Explain::new(&self.header, &of, at);
        let end = self.player.play(&mut explain)?;
        Ok(tell(explain, &self.header, end))
    }

    /// `kubectl wait`, begun at `from`.
    pub fn wait(
        self,
        object: &str,
        until: &Until,
        from: Time,
        timeout: Time,
    ) -> Result<Waited, Error> {
        let of = Of::new(object);
        let window = Span {
            min: from,
            max: from + timeout,
        };
        let mut wait = Wait::new(&self.header, &of, until, window);
        let end = self.player.play(&mut wait)?;
        wait.finish(end);
        if !wait.has_matched && wait.met.is_none() {
            let near = nearest(object, wait.names.iter().map(String::as_str));
            let error = Diagnostic::error(format!(
                "`{object}` matches no pod, workload or operator's object"
            ));
            let help = near.map(|near| format!("did you mean `{near}`?"));
            return Err(error.help(help).of_kind(ErrorKind::NotFound).into());
        }
        Ok(Waited {
            met: wait.met,
            is_not_found: wait.is_not_found,
            was_never_there: !wait.has_matched,
            objects: wait.objects(),
            blame: wait.blame(),
            ended_at: (wait.met.is_none() && end < window.max).then_some(end),
        })
    }
}

/// Nothing to show is a mistake, unless the pods or workloads are only not there just now.
fn check_known(of: &Of, header: &Header, state: &ClusterState) -> Result<(), Error> {
    const MOST_NAMED: usize = 20;
    let specs = header.specs.iter().map(|spec| &spec.id);
    let mut known: Vec<ObjectId> = specs.clone().cloned().collect();
    known.extend(state.endpoints.keys().cloned());
    known.extend(state.objects.keys().cloned());
    known.extend(state.budgets.keys().cloned());
    known.extend(state.autoscalers.keys().cloned());
    known.extend(state.workloads.keys().cloned());
    known.extend(specs.map(|id| ObjectId::new("pod", &id.namespace, &id.name)));
    if *of == Of::kind("pod") || known.iter().any(|id| of.includes(id)) {
        return Ok(());
    }
    let names: BTreeSet<String> = known
        .iter()
        .take(MOST_NAMED)
        .map(ToString::to_string)
        .collect();
    let help = format!("try all, or one of {}", Vec::from_iter(names).join(", "));
    let error = Diagnostic::error("--of matches nothing at that moment").help(help);
    Err(error.of_kind(ErrorKind::NotFound).into())
}
