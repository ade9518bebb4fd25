//! The `knightbreak` command.

fn main() -> std::process::ExitCode {
    knightbreak::unstable::main()
}
