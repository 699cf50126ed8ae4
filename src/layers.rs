//! Holds the source to the order of modules in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

/// What the rules, the strategies and the protocols must not touch.
const WORLD: [&str; 5] = ["tokio", "std::fs", "std::net", "std::process", "plotters"];
const WORLDLESS: [&str; 3] = ["cards", "games", "ggz"];
/// These jobs serve every game, and so name none.
const GENERIC: [&str; 6] = ["match_file", "daemon", "server", "replay", "arena", "terminal"];

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The modules in the first column of the table under "Modules".
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("Modules")).unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// The paths that `text` starts with: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn expand<'a>(text: &mut &'a str, mut path: Vec<&'a str>) -> Vec<Vec<&'a str>> {
    *text = text.trim_start();
    if text.starts_with('{') {
        let mut paths = Vec::new();
        while let Some(rest) = text.strip_prefix(['{', ',']) {
            *text = rest;
            paths.extend(expand(text, path.clone()));
            *text = text.trim_start_matches(|it| !",}".contains(it));
        }
        *text = &text[1..];
        return paths;
    }
    let end = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
    match &text[..end] {
        "super" => _ = path.pop(),
        "crate" => path.clear(),
        name => path.push(name),
    }
    *text = &text[end..];
    match text.strip_prefix("::") {
        Some(rest) => {
            *text = rest;
            expand(text, path)
        }
        None => vec![path],
    }
}

/// How the code of the module `own` breaks the rules.
fn breaches(own: &[&str], code: &str, order: &[String]) -> Vec<String> {
    let place = |module: &str| order.iter().position(|it| it == module);
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let starts = starts.filter(|&(start, _)| !code[..start].ends_with("::"));
    let paths = starts.flat_map(|(start, _)| expand(&mut &code[start..], own.to_vec()));
    let is_barred = |path: &Vec<&str>| match (own, &path[..]) {
        (["games", game, ..], ["games", other, ..]) => game != other,
        ([job, ..], ["games", ..]) if GENERIC.contains(job) => true,
        ([module, ..], [used, ..]) => place(used) > place(module),
        _ => false,
    };
    let world = WORLD.iter().filter(|it| WORLDLESS.contains(&own[0]) && code.contains(**it));
    paths.filter(is_barred).map(|it| it.join("::")).chain(world.map(|it| it.to_string())).collect()
}

#[test]
fn imports_run_one_way() {
    let (order, root, mut found) = (documented_order(), project().join("src"), Vec::new());
    for file in sources(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let own: Vec<_> =
            path.iter().filter_map(|it| it.to_str()).filter(|&it| it != "mod").collect();
        if ["lib", "main"].contains(&own[0]) || own.contains(&"tests") {
            continue;
        }
        assert!(order.iter().any(|it| it == own[0]), "{} is not in the docs", own[0]);
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let breaches = breaches(&own, &code.join("\n"), &order);
        found.extend(breaches.iter().map(|it| format!("{} uses {it}", path.display())));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_of_writing_a_wrong_import_is_found() {
    for (own, code, wrong) in [
        ("game/seat", "use crate::cards::Card;", "cards::Card"),
        ("ggz", "use crate::{game::{Game, Seat as S}, cli};", "cli"),
        ("ggz/host", "let pool = super::super::think::Pool::new();", "think::Pool::new"),
        ("games/skat/view", "use super::super::{\n  tichu::Card\n};", "games::tichu::Card"),
        ("games/skat/view", "std::fs::read(path)", "std::fs"),
        ("arena/crew", "use crate::games::skat;", "games::skat"),
    ] {
        let own: Vec<_> = own.split('/').collect();
        assert_eq!(breaches(&own, code, &documented_order()), [wrong]);
    }
}
