//! The `podsim` command.

fn main() -> std::process::ExitCode {
    podsim::cli::main()
}
