//! The `agnometer` command.

fn main() -> std::process::ExitCode {
    agnometer_cli::run(std::env::args_os()).into()
}
