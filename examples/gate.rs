//! Asks what a manifest's probes tolerate, and tries the nearest slow starts on many seeds.
//!
//!     cargo run --example gate

use podsim::{CheckOptions, Error, Figure, Scenario, SweepOptions, Time};

const MANIFEST: &str = "
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: app
      image: web:v1
      livenessProbe: {httpGet: {path: /healthz, port: 8080}}
";

fn main() -> Result<(), Error> {
    let scenario = Scenario::from_yaml(MANIFEST)?;
    let mut options = CheckOptions::default();
    options.startup = Some(Time::secs(60));

    for container in scenario.check(&options)?.containers() {
        if let Some(bounds) = container.figure(Figure::SlowestStart) {
            let (always, at_best) = bounds.into_inner();
            println!("A start of {always} always survives, and none over {at_best} does.");

            let starts = [always, at_best + Time::secs(1)];
            let sweep = scenario.sweep(&SweepOptions::new(0..=99).vary("startup", starts))?;
            assert_eq!(sweep.variants[0].spread.runs_with_restart, 0);
            assert_eq!(sweep.variants[1].spread.runs_with_restart, 100);
        }
        if let Some(fix) = container.fix() {
            println!("To survive a start of 60 s:\n{fix}");
        }
    }
    Ok(())
}

#[test]
fn the_sweep_bears_out_the_bounds() -> Result<(), Error> {
    main()
}
