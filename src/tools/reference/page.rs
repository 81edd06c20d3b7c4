//! A page of the reference, which can be written for a terminal or as Markdown.

/// The width that a terminal's text is wrapped to.
const WIDTH: usize = 100;

#[derive(Default)]
pub struct Page(Vec<Block>);

enum Block {
    Heading(usize, String),
    Paragraph(String),
    /// Each row starts with a name and ends with prose. With no headers it is a plain list.
    Table(&'static [&'static str], Vec<Vec<String>>),
    /// Pieces of code, each with its caption.
    Code(Vec<(&'static str, String)>),
}

impl Page {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.0.push(Block::Heading(level, text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.0.push(Block::Paragraph(text.into()));
    }

    /// Adds nothing if there are no rows.
    pub fn table(
        &mut self,
        headers: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let rows = Vec::from_iter(rows);
        self.0.extend((!rows.is_empty()).then_some(Block::Table(headers, rows)));
    }

    /// Leaves out the pieces that are empty.
    pub fn code(&mut self, mut pieces: Vec<(&'static str, String)>) {
        pieces.retain(|(_, code)| !code.is_empty());
        self.0.push(Block::Code(pieces));
    }

    pub fn plain(&self) -> String {
        self.joined(|block| match block {
            Block::Heading(_, text) => text.replace('`', "") + "\n",
            Block::Paragraph(text) => wrapped("", text),
            Block::Table(headers, rows) => plain_table(headers, rows),
            Block::Code(pieces) => {
                let piece = |(caption, code): &(_, String)| {
                    format!("{caption}:\n    {}\n", code.replace('\n', "\n    "))
                };
                pieces.iter().map(piece).collect()
            }
        })
    }

    pub fn markdown(&self) -> String {
        self.joined(|block| match block {
            Block::Heading(level, text) => format!("{} {text}\n", "#".repeat(*level)),
            Block::Paragraph(text) => wrapped("", text),
            Block::Table(headers, rows) => {
                let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
                let rule = format!("|{}\n", "---|".repeat(headers.len()));
                let rows: String = rows.iter().map(|row| line(row)).collect();
                format!("| {} |\n{rule}{rows}", headers.join(" | "))
            }
            Block::Code(pieces) => {
                let piece = |(caption, code): &(_, String)| match code.contains('\n') {
                    true => {
                        format!("- {caption}:\n  ```\n  {}\n  ```\n", code.replace('\n', "\n  "))
                    }
                    false => format!("- {caption}: `{code}`\n"),
                };
                pieces.iter().map(piece).collect()
            }
        })
    }

    fn joined(&self, write: impl Fn(&Block) -> String) -> String {
        Vec::from_iter(self.0.iter().map(write)).join("\n")
    }
}

fn plain_table(headers: &[&str], rows: &[Vec<String>]) -> String {
    let headers = Vec::from_iter(headers.iter().map(|header| header.to_string()));
    let rows = || std::iter::once(&headers).chain(rows).filter_map(|row| row.split_last());
    let bare = |cell: &String| cell.replace('`', "");
    let width = |column: usize| {
        rows().map(|(_, cells)| bare(&cells[column]).chars().count()).max().unwrap_or(0)
    };
    let line = |(prose, cells): (&String, &[String])| {
        let padded = |(column, cell)| format!("{:1$}  ", bare(cell), width(column));
        wrapped(&format!("  {}", String::from_iter(cells.iter().enumerate().map(padded))), prose)
    };
    rows().map(line).collect()
}

/// `text` after `start`, with each further line indented as far. Code stays on one line.
fn wrapped(start: &str, text: &str) -> String {
    let indent = start.chars().count();
    let (mut out, mut column) = (start.to_string(), indent);
    let mut is_in_code = false;
    let is_break = |c: char| {
        is_in_code ^= c == '`';
        c == ' ' && !is_in_code
    };
    for word in text.split(is_break) {
        let length = word.chars().count();
        if column > indent && column + 1 + length > WIDTH {
            out.push('\n');
            out.push_str(&" ".repeat(indent));
            column = indent;
        } else if column > indent {
            out.push(' ');
            column += 1;
        }
        out.push_str(word);
        column += length;
    }
    out + "\n"
}
