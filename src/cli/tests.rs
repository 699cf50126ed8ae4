//! The commands that the help and the docs show are ones that the program takes.

use std::fs;
use std::path::Path;

use clap::{CommandFactory, Parser};

use super::Arguments;

/// Parses a line of a shell, up to its first pipe or redirection.
#[track_caller]
fn assert_taken(line: &str) {
    let words = shlex::split(line).unwrap();
    let words = words.iter().take_while(|word| !["|", ">"].contains(&word.as_str()));
    // To clap, `--help` and `--version` are errors that go to standard output.
    if let Some(error) = Arguments::try_parse_from(words).err().filter(clap::Error::use_stderr) {
        panic!("{line}\n{error}");
    }
}

#[test]
fn every_help_ends_with_examples_of_its_command() {
    let program = Arguments::command();
    for command in program.get_subcommands().chain([&program]) {
        let (name, help) = (command.get_name(), command.clone().render_help().to_string());
        let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{name}"));
        assert!(examples.contains(&format!("{name} ")), "{name}");
        examples.lines().for_each(assert_taken);
    }
}

#[test]
fn the_docs_show_only_real_commands() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        ["docs", "protocols"].iter().flat_map(|folder| fs::read_dir(project.join(folder)).unwrap());
    let pages = pages.map(|entry| entry.unwrap().path()).chain([project.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let text = fs::read_to_string(page).unwrap().replace("\\\n", " ");
        for block in text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let lines = block.lines().map(|line| line.trim().trim_start_matches("sudo "));
            // A line with a variable means something only in its script.
            for line in lines.filter(|line| line.starts_with("ggzbot ") && !line.contains('$')) {
                assert_taken(line);
                count += 1;
            }
        }
    }
    assert!(count > 20, "{count}");
}
