//! A sheet as a few lines of MATLAB or Python, to paste into an experiment.

use super::Sheet;

impl Sheet {
    /// A struct with a column vector per column.
    pub fn to_matlab(&self) -> String {
        let columns = self.columns.iter().map(|(name, values)| {
            format!("isocone.{} = [{}]';\n", identifier(name), wrapped(values, " ...\n    ", ["NaN", "Inf"]))
        });
        self.comments('%').chain(["isocone = struct();\n".into()]).chain(columns).collect()
    }

    /// A dictionary with a list per column.
    pub fn to_python(&self) -> String {
        let columns = self.columns.iter().map(|(name, values)| {
            format!(
                "    \"{}\": [{}],\n",
                identifier(name),
                wrapped(values, "\n        ", ["float('nan')", "float('inf')"])
            )
        });
        self.comments('#').chain(["isocone = {\n".into()]).chain(columns).chain(["}\n".into()]).collect()
    }

    /// Each comment starts with a fact's name and is one line of ASCII, so none of it can become code.
    fn comments(&self, mark: char) -> impl Iterator<Item = String> {
        // Python takes "coding:" in the first two lines for the file's encoding, so those hold nothing of the user's.
        let opening = [format!("{mark} Made by isocone.\n{mark}\n")];
        let entries: Vec<_> = self.provenance.clone().with("title", &self.title).entries().collect();
        opening.into_iter().chain(
            entries.into_iter().map(move |(name, text)| format!("{mark} {name}: {}\n", super::export::ascii(&text))),
        )
    }
}

/// A column's name as both languages and a MAT file take it.
pub(super) fn identifier(name: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) { name } else { format!("x{name}") }
}

fn wrapped(values: &[f64], line_break: &str, [nan, infinity]: [&str; 2]) -> String {
    let word = |value: &f64| value.to_string().replace("inf", infinity).replace("NaN", nan);
    let line = |values: &[f64]| values.iter().map(word).collect::<Vec<_>>().join(", ");
    values.chunks(6).map(line).collect::<Vec<_>>().join(&format!(",{line_break}"))
}
