//! The `wireplay` command.

fn main() -> std::process::ExitCode {
    wireplay::Runtime::new().command_line()
}
