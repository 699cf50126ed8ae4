//! Runs the target that `FUZZ_TARGET` names, and first puts its seeds into `FUZZ_CORPUS`.

#![no_main]

use std::sync::LazyLock;

use ggzbot::fuzzing::{Target, targets};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    targets().find(|target| target.name == name).unwrap_or_else(|| {
        targets().for_each(|target| println!("{}", target.name));
        std::process::exit(2)
    })
});

fn sow() {
    let seeds = (TARGET.seeds)();
    let Some(corpus) = std::env::var_os("FUZZ_CORPUS") else { return };
    for (number, seed) in seeds.iter().enumerate() {
        let path = std::path::Path::new(&corpus).join(format!("seed-{number}"));
        std::fs::write(path, seed).expect("the corpus is a folder that can be written to");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| (TARGET.run)(input));
