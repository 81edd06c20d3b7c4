//! The cells of a tile layer, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use ruzstd::decoding::StreamingDecoder;

use super::xml::Element;
use super::{Quota, Reading, refusal};
use crate::base::Span;
use crate::base::tiles::Bounds;
use crate::base::words::{count, quoted};

/// The whole of a layer, or one of the parts that an infinite map is saved in.
#[derive(Debug)]
pub struct Chunk {
    pub span: Span,
    pub bounds: Bounds,
    /// Tiled's global tile IDs, in rows from the top.
    pub gids: Vec<u32>,
}

pub fn chunks(layer: &Element, is_infinite: bool, cells: &mut Quota) -> Reading<Vec<Chunk>> {
    let data = layer.child("data").ok_or_else(|| layer.lacks("data"))?;
    let encoding = data.choice("encoding", &["csv", "base64"])?;
    let compression = data.choice("compression", &["gzip", "zlib", "zstd"])?;
    let mut chunk = |outer: &Element, content: &Element| {
        let bounds = bounds(outer)?;
        cells.take(bounds.count(), outer.span)?;
        let (wanted, span) = (bounds.count() as usize, content.span);
        let gids = match encoding {
            None => Ok(content.all("tile").map(gid).collect::<Reading<_>>()?),
            Some(0) => from_csv(&content.text, wanted),
            Some(_) => from_base64(&content.text, compression, wanted),
        };
        let ([width, height], found) = (bounds.size, gids.as_ref().map_or(0, Vec::len));
        let cause = match gids {
            Ok(gids) if found == wanted => return Ok(Chunk { span, bounds, gids }),
            Ok(_) if found > wanted => format!("there are more than its {width} by {height}"),
            Ok(_) => format!("it is {width} by {height}, but has {}", count(found, "tile")),
            Err(cause) => cause,
        };
        Err(refusal(span, format!("this layer's tiles are damaged: {cause}"), None))
    };
    let is_empty = data.children.is_empty() && data.text.trim().is_empty();
    match data.child("chunk").is_some() || (is_infinite && is_empty) {
        true => data.all("chunk").map(|part| chunk(part, part)).collect(),
        false => Ok(vec![chunk(layer, data)?]),
    }
}

pub fn bounds(element: &Element) -> Reading<Bounds> {
    let first = |name| Ok(element.whole::<i32>(name)?.unwrap_or(0).into()) as Reading<i64>;
    let size = |name| element.size(name, i32::MAX as u32);
    Ok(Bounds { first: [first("x")?, first("y")?], size: [size("width")?, size("height")?] })
}

fn gid(tile: &Element) -> Reading<u32> {
    Ok(tile.whole("gid")?.unwrap_or(0))
}

fn from_csv(text: &str, wanted: usize) -> Result<Vec<u32>, String> {
    let gid = |text: &str| text.parse().map_err(|_| format!("{} is no tile's ID", quoted(text)));
    text.trim().split_terminator(',').take(wanted + 1).map(str::trim).map(gid).collect()
}

/// Unpacks no more than it takes to tell that there are too many.
fn from_base64(text: &str, compression: Option<usize>, wanted: usize) -> Result<Vec<u32>, String> {
    /// What zstd asks every decoder to allow.
    const USUAL_WINDOW: u64 = 8 << 20;
    let packed = base64::engine::general_purpose::STANDARD
        .decode(String::from_iter(text.split_ascii_whitespace()))
        .map_err(|_| "they are not base64")?;
    let (packed, most, mut bytes) = (&packed[..], 4 * (wanted as u64 + 1), Vec::new());
    let damaged = "they cannot be unpacked";
    let unpacked: Box<dyn Read> = match compression {
        None => Box::new(packed),
        Some(0) => Box::new(flate2::bufread::GzDecoder::new(packed)),
        Some(1) => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Some(_) => {
            let window = USUAL_WINDOW.max(2 * most);
            Box::new(StreamingDecoder::new_with_max_window_size(packed, window).or(Err(damaged))?)
        }
    };
    unpacked.take(most).read_to_end(&mut bytes).or(Err(damaged))?;
    match bytes.as_chunks() {
        (gids, []) => Ok(gids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err("they end in the middle of a tile".into()),
    }
}
