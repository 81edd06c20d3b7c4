//! Reads the HEIF container (ISO 23008-12): numbered items with data, properties and references.
//!
//! `zenavif-parse` would lose what the tests ask for. It gives no alpha tiles, whether they form a grid
//! or belong to the colour tiles, refuses a file with data appended, and does not say where in the file
//! an item is, which [`without_metadata`] needs.

use std::collections::BTreeMap;

use super::{DecodeError, MAX_FILE_BYTES, Reader};

/// Far above what any real file lists, and low enough to keep the lists small.
const MAX_ENTRIES: usize = 100_000;

type Kind = [u8; 4];

/// One of the nested, length-prefixed "boxes" that the file is made of.
#[derive(Clone, Copy)]
struct Atom<'a> {
    kind: Kind,
    body: &'a [u8],
}

#[derive(Default)]
pub struct Item<'a> {
    pub kind: Kind,
    properties: Vec<Atom<'a>>,
    references: Vec<(Kind, u32)>,
    extents: Vec<&'a [u8]>,
}

impl<'a> Item<'a> {
    pub fn properties_of_kind(&self, kind: &Kind) -> impl Iterator<Item = &'a [u8]> {
        self.properties.iter().filter(move |atom| atom.kind == *kind).map(|atom| atom.body)
    }

    /// The ids of the items that this one points to.
    pub fn references(&self, kind: &Kind) -> impl Iterator<Item = u32> {
        self.references.iter().filter(move |(found, _)| found == kind).map(|&(_, id)| id)
    }

    pub fn data_length(&self) -> u64 {
        self.extents.iter().map(|extent| extent.len() as u64).sum()
    }

    pub fn data(&self) -> Result<Vec<u8>, DecodeError> {
        // Overlapping extents can add up to far more than the file.
        if self.data_length() > MAX_FILE_BYTES as u64 {
            return Err(DecodeError::Damaged);
        }
        Ok(self.extents.concat())
    }
}

#[derive(Default)]
pub struct Container<'a> {
    pub primary_id: u32,
    items: BTreeMap<u32, Item<'a>>,
    entries: usize,
}

impl<'a> Container<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, DecodeError> {
        let (_, meta) = versioned(find_meta(file)?)?;
        let atoms = read_atoms(meta.rest())?;
        let inline_data = find(&atoms, b"idat").unwrap_or_default();
        let mut container = Self::default();
        for Atom { kind, body } in atoms {
            match &kind {
                b"pitm" => {
                    let (version, mut body) = versioned(body)?;
                    container.primary_id = read_id(&mut body, version >= 1)?;
                }
                b"iinf" => container.read_kinds(body)?,
                b"iloc" => container.read_locations(body, file, inline_data)?,
                b"iref" => container.read_references(body)?,
                b"iprp" => container.read_properties(body)?,
                _ => {}
            }
        }
        Ok(container)
    }

    pub fn item(&self, id: u32) -> Result<&Item<'a>, DecodeError> {
        self.items.get(&id).ok_or(DecodeError::Damaged)
    }

    pub fn items(&self) -> impl Iterator<Item = (u32, &Item<'a>)> {
        self.items.iter().map(|(&id, item)| (id, item))
    }

    /// Gives an item to add one entry to, and counts that entry.
    fn extend(&mut self, id: u32) -> Result<&mut Item<'a>, DecodeError> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(DecodeError::Damaged);
        }
        Ok(self.items.entry(id).or_default())
    }

    fn read_kinds(&mut self, body: &[u8]) -> Result<(), DecodeError> {
        let (version, mut list) = versioned(body)?;
        let _count = read_id(&mut list, version >= 1)?;
        for entry in read_atoms(list.rest())? {
            let (version, mut entry) = versioned(entry.body)?;
            let id = read_id(&mut entry, version >= 3)?;
            let _protection = entry.take(2)?;
            self.extend(id)?.kind = entry.array()?;
        }
        Ok(())
    }

    fn read_locations(
        &mut self,
        body: &[u8],
        file: &'a [u8],
        inline_data: &'a [u8],
    ) -> Result<(), DecodeError> {
        let (version, mut list) = versioned(body)?;
        let [[offset_bytes, length_bytes], [base_bytes, index_bytes]] =
            list.array()?.map(|byte| [byte >> 4, byte & 15]);
        let index_bytes = if version >= 1 { index_bytes } else { 0 };
        for _ in 0..read_id(&mut list, version >= 2)? {
            let id = read_id(&mut list, version >= 2)?;
            let method = if version >= 1 { list.big_endian(2)? & 15 } else { 0 };
            let other_file = list.big_endian(2)?;
            let source = match (method, other_file) {
                (0, 0) => file,
                (1, 0) => inline_data,
                _ => return Err(DecodeError::Unsupported("AVIF with linked data")),
            };
            let base = read_offset(&mut list, base_bytes)?;
            for _ in 0..list.big_endian(2)? {
                list.take(index_bytes)?;
                let mut source = Reader::new(source);
                source.take(base)?;
                source.take(read_offset(&mut list, offset_bytes)?)?;
                let extent = match read_offset(&mut list, length_bytes)? {
                    0 => source.rest(),
                    length => source.take(length)?,
                };
                self.extend(id)?.extents.push(extent);
            }
        }
        Ok(())
    }

    fn read_references(&mut self, body: &[u8]) -> Result<(), DecodeError> {
        let (version, list) = versioned(body)?;
        for Atom { kind, body } in read_atoms(list.rest())? {
            let mut entry = Reader::new(body);
            let from = read_id(&mut entry, version >= 1)?;
            for _ in 0..entry.big_endian(2)? {
                let to = read_id(&mut entry, version >= 1)?;
                self.extend(from)?.references.push((kind, to));
            }
        }
        Ok(())
    }

    fn read_properties(&mut self, body: &'a [u8]) -> Result<(), DecodeError> {
        let atoms = read_atoms(body)?;
        let properties = read_atoms(find(&atoms, b"ipco").ok_or(DecodeError::Damaged)?)?;
        for associations in atoms.iter().filter(|atom| &atom.kind == b"ipma") {
            let mut list = Reader::new(associations.body);
            let [version, _, _, flags] = list.array()?;
            // The top bit of an index only marks the property as essential.
            let (index_bytes, index_mask) = if flags & 1 == 0 { (1, 0x7f) } else { (2, 0x7fff) };
            for _ in 0..list.big_endian(4)? {
                let id = read_id(&mut list, version >= 1)?;
                for _ in 0..list.big_endian(1)? {
                    let number = (list.big_endian(index_bytes)? & index_mask) as usize;
                    if let Some(index) = number.checked_sub(1) {
                        let property = properties.get(index).ok_or(DecodeError::Damaged)?;
                        self.extend(id)?.properties.push(*property);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The file with zeros in place of all but its structure and its pictures, so that no offset changes.
pub fn without_metadata(file: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let place = |part: &[u8]| {
        let start = part.as_ptr().addr() - file.as_ptr().addr();
        start..start + part.len()
    };
    let (mut atoms, mut kept) = (Reader::new(file), vec![0; file.len()]);
    let mut start = atoms.rest();
    while let Ok(Atom { kind, body }) = read_atom(&mut atoms) {
        let whole = atoms.since(start);
        let hidden = if matches!(&kind, b"ftyp" | b"meta") { 0 } else { body.len() };
        let shown = &whole[..whole.len() - hidden];
        kept[place(shown)].copy_from_slice(shown);
        start = atoms.rest();
    }
    let container = Container::parse(file)?;
    let (pictures, others): (Vec<&Item>, Vec<&Item>) =
        container.items.values().partition(|item| matches!(&item.kind, b"av01" | b"grid"));
    let descriptions = container.items.values().flat_map(|item| item.properties_of_kind(b"udes"));
    let hidden = others.iter().flat_map(|item| item.extents.iter().copied()).chain(descriptions);
    hidden.filter(|part| !part.is_empty()).for_each(|part| kept[place(part)].fill(0));
    for part in pictures.iter().flat_map(|item| &item.extents).filter(|part| !part.is_empty()) {
        kept[place(part)].copy_from_slice(part);
    }
    Ok(kept)
}

/// Reads no further than it must, as phones append data of their own to a photo.
fn find_meta(file: &[u8]) -> Result<&[u8], DecodeError> {
    let mut file = Reader::new(file);
    let mut missing = DecodeError::Damaged;
    while let Ok(atom) = read_atom(&mut file) {
        match &atom.kind {
            b"meta" => return Ok(atom.body),
            b"moov" => missing = DecodeError::Unsupported("animated AVIF without a still picture"),
            _ => {}
        }
    }
    Err(missing)
}

fn find<'a>(atoms: &[Atom<'a>], kind: &Kind) -> Option<&'a [u8]> {
    atoms.iter().find(|atom| atom.kind == *kind).map(|atom| atom.body)
}

fn read_atoms(bytes: &[u8]) -> Result<Vec<Atom<'_>>, DecodeError> {
    let mut reader = Reader::new(bytes);
    let mut atoms = Vec::new();
    while !reader.rest().is_empty() {
        atoms.push(read_atom(&mut reader)?);
    }
    Ok(atoms)
}

fn read_atom<'a>(reader: &mut Reader<'a>) -> Result<Atom<'a>, DecodeError> {
    const TO_THE_END: u32 = 0;
    const LONG_LENGTH_FOLLOWS: u32 = 1;
    let length = reader.big_endian(4)?;
    let kind = reader.array()?;
    let body_length = match length {
        TO_THE_END => Some(reader.rest().len() as u64),
        LONG_LENGTH_FOLLOWS => read_offset(reader, 8)?.checked_sub(16),
        _ => u64::from(length).checked_sub(8),
    };
    Ok(Atom { kind, body: reader.take(body_length.ok_or(DecodeError::Damaged)?)? })
}

/// Splits off the version and flags that most atoms start with.
fn versioned(body: &[u8]) -> Result<(u8, Reader<'_>), DecodeError> {
    let mut body = Reader::new(body);
    let [version, _, _, _] = body.array()?;
    Ok((version, body))
}

/// Reads an item id, or a count of items: later versions of an atom widen both.
fn read_id(reader: &mut Reader, wide: bool) -> Result<u32, DecodeError> {
    reader.big_endian(if wide { 4 } else { 2 })
}

fn read_offset(reader: &mut Reader, bytes: u8) -> Result<u64, DecodeError> {
    match bytes {
        0 => Ok(0),
        4 => reader.big_endian(4).map(u64::from),
        8 => reader.array().map(u64::from_be_bytes),
        _ => Err(DecodeError::Damaged),
    }
}
