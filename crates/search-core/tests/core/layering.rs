//! The crate's modules import one another in one direction only.

use std::path::Path;

fn sources(path: &Path) -> Vec<String> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![std::fs::read_to_string(path.with_extension("rs")).unwrap()],
    }
}

#[test]
fn each_module_imports_only_from_those_listed_after_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = sources(&root.join("lib")).concat();
    let modules: Vec<_> =
        lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(modules.len() > 10);
    for (nth, module) in modules.iter().enumerate() {
        let text = sources(&root.join(module)).concat();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for import in code.flat_map(|line| line.split("crate::").skip(1)) {
            let is_below =
                modules[nth..].iter().any(|lower| import.starts_with(&format!("{lower}::")));
            assert!(is_below, "{module} uses crate::{import}");
            // The speed belongs in the data structures, so that algorithms read as the textbook does.
            assert!(*module != "algorithm" || !import.starts_with("hardware"), "{import}");
        }
    }
}
