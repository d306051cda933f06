//! Demangles the names of functions, and finds functions by them.

use super::Function;
use alloc::{string::String, vec::Vec};
use core::fmt;

/// Keeps the function called `name`, or else those whose symbols or demangled names hold it. Without a name, all stay.
pub fn choose_functions(mut functions: Vec<Function>, name: Option<&str>) -> Vec<Function> {
    if let Some(name) = name {
        let is_exact = functions.iter().any(|function| function.name == name);
        let holds = |function: &Function| is_in_names(name, [&function.name, &demangle(&function.name)]);
        functions.retain(|function| if is_exact { function.name == name } else { holds(function) });
    }
    functions
}

/// A C++ symbol as the source writes it. Any other name stays as it is, and so does one that would grow too long.
pub fn demangle(name: &str) -> String {
    /// Back references let a short name stand for a vast one.
    struct Bounded(String);

    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text;
            if self.0.len() > 16 << 10 { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut out = Bounded(String::new());
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name.as_bytes()).ok()).flatten();
    let is_done = symbol.is_some_and(|it| it.structured_demangle(&mut out, &Default::default()).is_ok());
    if is_done { out.0 } else { name.into() }
}

pub(super) fn is_in_names(text: &str, names: [&str; 2]) -> bool {
    names.iter().any(|name| name.to_ascii_lowercase().contains(&text.to_ascii_lowercase()))
}
