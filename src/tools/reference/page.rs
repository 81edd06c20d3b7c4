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
    /// An author's words and an author's code, neither of which is Markdown.
    Words(String),
    Listing(String),
}

impl Page {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.0.push(Block::Heading(level, text.into()));
    }

    /// Adds nothing for an empty text.
    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.0.extend(Some(text.into()).filter(|text| !text.is_empty()).map(Block::Paragraph));
    }

    /// A paragraph from a game's files, which is shown as it is.
    pub fn words(&mut self, text: &str) {
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        self.0.extend((!words.is_empty()).then_some(Block::Words(words)));
    }

    /// Code that has a game's own names in it.
    pub fn listing(&mut self, code: impl Into<String>) {
        self.0.push(Block::Listing(code.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
            Block::Paragraph(text) | Block::Words(text) => wrapped("", text),
            Block::Listing(code) => format!("{code}\n"),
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
        self.joined(Block::markdown)
    }

    /// With lists for tables, which a pop-up has no room for and a terminal editor does not draw.
    pub fn narrow_markdown(&self) -> String {
        let item = |row: &Vec<String>| match &row[..] {
            [name, facts @ .., prose] => format!("- {name} ({}): {prose}\n", facts.join("; ")),
            _ => String::new(),
        };
        self.joined(|block| match block {
            Block::Table([title, ..], rows) => {
                format!("{title}s:\n\n{}", String::from_iter(rows.iter().map(item)))
            }
            _ => block.markdown(),
        })
    }

    fn joined(&self, write: impl Fn(&Block) -> String) -> String {
        Vec::from_iter(self.0.iter().map(write)).join("\n")
    }
}

impl Block {
    fn markdown(&self) -> String {
        match self {
            Block::Heading(level, text) => format!("{} {text}\n", "#".repeat(*level)),
            Block::Paragraph(text) => wrapped("", text),
            Block::Words(text) => {
                let escape = |c: char| r"\`*_[]<>#|~&".contains(c).then_some('\\');
                text.chars().flat_map(|c| escape(c).into_iter().chain([c])).chain(['\n']).collect()
            }
            Block::Listing(code) => {
                let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(3.max(longest_run + 1));
                format!("{fence}\n{code}\n{fence}\n")
            }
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
        }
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
