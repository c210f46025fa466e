//! The `agnometer` command.

/// Estimates make many small allocations, and batches large ones; this is faster at both.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    agnometer_cli::run(std::env::args_os()).into()
}
