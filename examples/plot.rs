//! Draws the lesson's timeline to `lesson.svg`.
//!
//!     cargo run --example plot

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let trace = podsim::Scenario::open("lesson")?.simulate()?;
    std::fs::write("lesson.svg", trace.to_svg("The CrashLoopBackOff lesson")?)?;
    Ok(())
}
