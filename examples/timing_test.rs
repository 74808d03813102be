//! A timing regression test: under these probes a start of 50 s must never be killed.
//!
//!     cargo run --example timing_test

use podsim::{Error, Scenario};

const MANIFEST: &str = "
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: app
      image: web:v1
      startupProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2, failureThreshold: 30}
      livenessProbe: {httpGet: {path: /healthz, port: 8080}}
";

fn main() -> Result<(), Error> {
    let scenario = Scenario::from_yaml(MANIFEST)?.set("startup=50s")?;
    for seed in 0..100 {
        let trace = scenario.clone().seed(seed).simulate()?;
        assert_eq!(
            trace.container("web", "app")?.runs().len(),
            1,
            "restarted on seed {seed}"
        );
    }
    println!("A start of 50 s survives on 100 seeds.");
    Ok(())
}

#[test]
fn a_slow_start_survives() -> Result<(), Error> {
    main()
}
