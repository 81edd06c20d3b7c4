//! The `wireplay` command.

fn main() -> std::process::ExitCode {
    wireplay::command_line()
}
