//! The commands that are podsim's own.

use super::session::Checkpoint;
use super::{Context, Done, not_simulated};
use crate::input::nearest;
use crate::kernel::Time;
use crate::trace::Of;

pub const NAMES: [&str; 7] = ["kubectl", "sleep", "set", "why", "rewind", "grep", "help"];

const HELP: &str = "\
This is kubectl on a virtual clock. Only `sleep`, and a command that waits, move that.

  kubectl run NAME --image=IMAGE, create deployment NAME --image=IMAGE, apply -f FILE, delete
  kubectl get, describe, top pods       with -n, -l, -w, and -o wide, yaml, json or jsonpath
  kubectl set image, scale, rollout, wait, cordon, uncordon, drain
  sleep 90, sleep 10m                   let time pass
  rewind 2m, rewind to 30s              go back. By itself it takes back the last change
  why POD                               tell why a pod is as it is, and what comes next
  set [CONTAINER.]FIELD=YAML            say how an app behaves: set exit={after: 5s, code: 1}

`k` is short for kubectl. Output can go on with `> FILE` or `| grep PATTERN`.";

pub fn run(name: &str, words: &[String], cx: &mut Context<'_>) -> Done {
    match (name, words) {
        ("help", _) => {
            cx.out.say(HELP);
            Ok(())
        }
        ("sleep", _) => {
            let until = cx.session.clock() + duration("sleep", words)?;
            cx.session.advance(until, &mut |_, _| false).map(drop)
        }
        ("set", [setting]) => {
            if !cx.session.set(setting)? {
                cx.out
                    .note("no container has that name yet. The setting will apply once one has.");
            }
            Ok(())
        }
        ("set", _) => {
            Err("podsim: set takes [CONTAINER.]FIELD=YAML, as in: set startup=40s".to_owned())
        }
        ("why", _) => why(words, cx),
        ("podsim", _) => Err(
            "podsim: the other commands of the podsim program are run outside this shell."
                .to_owned(),
        ),
        _ => Err(match nearest(name, NAMES) {
            Some(near) => format!("podsim: `{name}` is not simulated. Did you mean `{near}`?"),
            None => not_simulated(&format!("`{name}`")),
        }),
    }
}

fn duration(command: &str, words: &[String]) -> Done<Time> {
    let read = words.join(" ").parse();
    read.map_err(|_| {
        format!("podsim: {command} takes a length of time, as in: {command} 90, or {command} 10m")
    })
}

pub fn rewind(words: &[String], checkpoints: &mut Vec<Checkpoint>, cx: &mut Context<'_>) -> Done {
    let (clock, now) = (cx.session.clock(), cx.session.checkpoint());
    match words.split_first() {
        None => {
            checkpoints.retain(|earlier| earlier.is_before(now));
            let earlier = checkpoints
                .pop()
                .ok_or("podsim: there is nothing to take back.")?;
            cx.session.restore(earlier)?;
        }
        Some((first, rest)) if first == "to" => match duration("rewind to", rest)? {
            time if time > clock => {
                return Err(format!(
                    "podsim: {time} has not come yet. Use `sleep` to get there."
                ));
            }
            time => cx.session.rewind_to(time)?,
        },
        Some(_) => cx
            .session
            .rewind_to((clock - duration("rewind", words)?).max(Time::ZERO))?,
    }

    cx.out.note(format!(
        "the clock is back at {}.",
        cx.session.clock().rounded()
    ));
    Ok(())
}

/// With no name it tells of every pod.
fn why(words: &[String], cx: &mut Context<'_>) -> Done {
    let flags = super::kubectl::flags::Flags::parse("why", "namespace|n=", words)
        .map_err(|_| "podsim: why takes the name of a pod or a workload, and -n NAMESPACE")?;
    let namespace = flags.get("namespace").unwrap_or(cx.session.namespace());
    let name = flags.words.last().and_then(|word| word.rsplit('/').next());
    let of = name.map_or(Of::kind("pod"), |name| {
        Of::new(&format!("pod/{namespace}/{name}"))
    });
    let store = &cx.session.store;
    if of.rows(&store.state, &store.header).is_empty() {
        let pods = store.state.pods.keys();
        let names = pods
            .filter(|pod| *pod.namespace == *namespace)
            .map(|pod| pod.name.as_str());
        return Err(match name.map(|name| (name, nearest(name, names))) {
            Some((name, Some(near))) => {
                format!("podsim: there is no pod {name}. Did you mean {near}?")
            }
            Some((name, _)) => {
                format!("podsim: there is no pod {name} in the namespace {namespace}.")
            }
            None => "podsim: there is no pod.".to_owned(),
        });
    }
    let text = cx.session.explain(&of)?;
    cx.out.print(&text);
    Ok(())
}
