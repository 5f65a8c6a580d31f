//! The command line: one file per command.

#[cfg(unix)]
mod emulate;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a command returns: an error's message goes to standard error, and the exit code is 1.
type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Serve an emulated meter on a pseudo-terminal, and print its path
    #[cfg(unix)]
    Emulate(emulate::Arguments),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Outcome {
    let printer = output::Printer { json: arguments.json };
    match arguments.command {
        None => Ok(()),
        #[cfg(unix)]
        Some(Command::Emulate(arguments)) => emulate::run(&arguments, printer),
    }
}
