fn main() -> std::process::ExitCode {
    isocone::cli::main()
}
