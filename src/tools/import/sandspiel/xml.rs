//! Reads Blockly's XML into a flat list of tags, so that nothing recurses on a long chain of blocks.

use std::cell::Cell;

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use crate::base::words::{grouped, quoted};

/// How deep blocks may lie inside one another, which bounds the recursion that translates them.
const MOST_NESTED: usize = 150;
const MOST_TAGS: usize = 200_000;

#[derive(Default)]
struct Tag {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<usize>,
    /// Its byte in the XML.
    start: usize,
    /// The tags around it, less those that only chain one block to the next.
    depth: usize,
    parent: Option<usize>,
    /// Whether the translation has come to it.
    is_read: Cell<bool>,
}

#[derive(Default)]
pub struct Document {
    /// The root comes first.
    tags: Vec<Tag>,
}

/// What is wrong with an element's XML.
pub struct Flaw {
    pub message: String,
    /// The type of the block that it is in.
    pub block: Option<String>,
    pub byte: usize,
}

/// A `<block>` or a `<shadow>`, or the root around them.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    tags: &'a [Tag],
    tag: &'a Tag,
}

impl Document {
    /// Gives as much as could be read, and what stopped that.
    pub fn read(xml: &str) -> (Document, Option<Flaw>) {
        let (mut document, mut reader, mut open) =
            (Document::default(), Reader::from_str(xml), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        let flaw = loop {
            let byte = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(broken);
            match event.and_then(|event| document.take(event, byte, &mut open)) {
                Ok(true) => {}
                Ok(false) => break None,
                Err(message) => {
                    let block =
                        open.iter().rev().find_map(|&tag| document.tags[tag].attribute("type"));
                    break Some(Flaw { message, block: block.map(String::from), byte });
                }
            }
        };
        (document, flaw)
    }

    /// Gives false at the end.
    fn take(&mut self, event: Event, byte: usize, open: &mut Vec<usize>) -> Result<bool, String> {
        let text = match event {
            Event::Start(start) => {
                open.push(self.add(&start, byte, open.last().copied())?);
                return Ok(true);
            }
            Event::End(_) => return Ok(open.pop().is_some()),
            Event::Text(text) => text.to_string(),
            Event::CData(text) => text.to_string(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(broken)? {
                Some(character) => character.into(),
                None => resolve_predefined_entity(&entity)
                    .ok_or_else(|| broken(format!("there is no entity {}", quoted(&entity))))?
                    .into(),
            },
            Event::Eof => match open.last() {
                Some(&tag) => {
                    return Err(broken(format!("it ends inside {}", quoted(&self.tags[tag].name))));
                }
                None if self.tags.is_empty() => return Err(broken("it is empty")),
                None => return Ok(false),
            },
            _ => return Ok(true),
        };
        match open.last() {
            Some(&tag) => self.tags[tag].text += &text,
            None if text.trim().is_empty() => {}
            None => return Err(broken("there is text outside `<xml>`")),
        }
        Ok(true)
    }

    fn add(
        &mut self,
        start: &BytesStart,
        byte: usize,
        parent: Option<usize>,
    ) -> Result<usize, String> {
        let (name, position) = (start.local_name().as_ref().to_string(), self.tags.len());
        let depth = match parent.map(|parent| &self.tags[parent]) {
            None if position == 0 && name == "xml" => 0,
            None => return Err(broken("it should be one `<xml>` tag, with the blocks inside")),
            Some(parent) if name == "next" && parent.is_block() => parent.depth - 1,
            Some(parent) => parent.depth + 1,
        };
        // Each block lies in a `<value>` or a `<statement>`.
        if depth > 2 * MOST_NESTED {
            return Err(format!("blocks nest more than {MOST_NESTED} deep"));
        }
        if position == MOST_TAGS {
            return Err(format!(
                "an element may have at most {} XML tags",
                grouped(MOST_TAGS as u64)
            ));
        }
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute.map_err(broken)?;
            let value = attribute.normalized_value(Default::default()).map_err(broken)?;
            attributes.push((attribute.key.as_ref().into(), value.into()));
        }
        parent.into_iter().for_each(|parent| self.tags[parent].children.push(position));
        self.tags.push(Tag { name, attributes, start: byte, depth, parent, ..Tag::default() });
        Ok(position)
    }

    /// The first block of a type at the top level.
    pub fn top_block(&self, ty: &str) -> Option<Block<'_>> {
        let root = Block { tags: &self.tags, tag: self.tags.first()? };
        root.children("block").find(|block| block.ty() == ty).map(Block::read)
    }

    /// The blocks that the translation has not come to, less those that hang on another such.
    pub fn passed_over(&self) -> impl Iterator<Item = Flaw> {
        self.tags.iter().filter(|tag| tag.name == "block" && !tag.is_read.get()).filter_map(|tag| {
            let (block, socket) = (Block { tags: &self.tags, tag }, &self.tags[tag.parent?]);
            let holder = socket.parent.map(|holder| &self.tags[holder]);
            let cause = match holder.filter(|holder| holder.is_block()) {
                Some(holder) if !holder.is_read.get() => return None,
                None => "it is not attached to the element".into(),
                Some(_) if !block.is_enabled() => "it is disabled".into(),
                Some(_) if block.is_idle() => "it has no effect".into(),
                Some(holder) => format!(
                    "{} does not use its {}",
                    quoted(holder.attribute("type").unwrap_or_default()),
                    quoted(socket.attribute("name").unwrap_or(&socket.name))
                ),
            };
            Some(block.flaw(format!("it is left out, since {cause}")))
        })
    }
}

fn broken(cause: impl ToString) -> String {
    format!("its XML is broken: {}", crate::base::words::shortened(&cause.to_string(), 200))
}

impl Tag {
    /// Browsers write the names of a mutation's attributes in lower case.
    fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| &**value)
    }

    fn is_block(&self) -> bool {
        matches!(&*self.name, "block" | "shadow")
    }
}

impl<'a> Block<'a> {
    /// The most members of a group, or branches of an `if`.
    pub const MOST_PARTS: usize = 1000;

    fn children(self, name: &str) -> impl Iterator<Item = Block<'a>> {
        let children =
            self.tag.children.iter().map(move |&child| Block { tag: &self.tags[child], ..self });
        children.filter(move |child| child.tag.name == name)
    }

    fn read(self) -> Self {
        self.tag.is_read.set(true);
        self
    }

    fn part(self, sort: &str, name: &str) -> Option<Block<'a>> {
        self.children(sort).find(|child| child.tag.attribute("name") == Some(name))
    }

    /// What a socket holds: a block, or else the shadow that one would cover.
    fn plugged(self) -> Option<Block<'a>> {
        self.children("block").next().or_else(|| self.children("shadow").next())
    }

    fn is_enabled(&self) -> bool {
        self.tag.attribute("disabled") != Some("true")
            && self.tag.attribute("disabled-reasons").is_none()
    }

    /// Whether it is one of the legacy blocks that have no effect, wherever they stand.
    pub fn is_idle(self) -> bool {
        matches!(self.ty(), "statement_value" | "statement_value_shadow")
    }

    pub fn ty(self) -> &'a str {
        self.tag.attribute("type").unwrap_or_default()
    }

    pub fn field(self, name: &str) -> Option<&'a str> {
        Some(&self.part("field", name)?.tag.text)
    }

    pub fn mutation(self, name: &str) -> Option<&'a str> {
        self.children("mutation").next()?.tag.attribute(name)
    }

    /// The remark that its author pinned to the block.
    pub fn remark(self) -> Option<&'a str> {
        Some(&self.children("comment").next()?.tag.text)
    }

    pub fn has_socket(self, name: &str) -> bool {
        self.part("value", name).and_then(Block::plugged).is_some()
    }

    pub fn value(self, name: &str) -> Option<Block<'a>> {
        self.part("value", name)?
            .plugged()
            .filter(|block| block.is_enabled() && !block.is_idle())
            .map(Block::read)
    }

    pub fn statements(self, name: &str) -> Vec<Block<'a>> {
        Self::chain(self.part("statement", name))
    }

    pub fn following(self) -> Vec<Block<'a>> {
        Self::chain(self.children("next").next())
    }

    fn chain(socket: Option<Block<'a>>) -> Vec<Block<'a>> {
        let next = |block: &Block<'a>| block.children("next").next()?.plugged();
        std::iter::successors(socket.and_then(Block::plugged), next)
            .filter(Block::is_enabled)
            .map(Block::read)
            .collect()
    }

    pub fn flaw(self, message: impl Into<String>) -> Flaw {
        Flaw { message: message.into(), block: Some(self.ty().into()), byte: self.tag.start }
    }

    /// The position among `options` of what a dropdown holds, which is the first if it is missing.
    pub fn choice(self, name: &str, options: &[&str]) -> Result<usize, Flaw> {
        let Some(chosen) = self.field(name).map(str::trim) else { return Ok(0) };
        let position = options.iter().position(|option| *option == chosen);
        position.ok_or_else(|| {
            let options = crate::base::words::one_of(options.iter().copied());
            self.flaw(format!("its {name} is {}, and not {options}", quoted(chosen)))
        })
    }

    /// How many parts a mutation gives the block.
    pub fn count(self, name: &str, default: usize) -> Result<usize, Flaw> {
        let count = self.mutation(name).map_or(Ok(default), |written| written.trim().parse());
        count.ok().filter(|count| *count <= Self::MOST_PARTS).ok_or_else(|| {
            self.flaw(format!("its {name} is not a whole number up to {}", Self::MOST_PARTS))
        })
    }
}
