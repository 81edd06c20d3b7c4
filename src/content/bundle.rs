//! Files packed into one, for exports.
//!
//! Each file is its path and then its contents, both after their lengths. A trailer gives the length and
//! checksum of all that, so a bundle can be found from the end of whatever it has been added to.
//!
//! It never knows what the files hold.

use crate::content::format::Files;

const SIGNATURE: &[u8; 8] = b"wirepak1";
pub const TRAILER_BYTES: usize = 8 + 4 + SIGNATURE.len();

pub fn pack(files: &Files) -> Vec<u8> {
    let mut bundle = Vec::new();
    for part in files.contents.iter().flat_map(|(path, contents)| [path.as_bytes(), contents]) {
        bundle.extend((part.len() as u64).to_le_bytes());
        bundle.extend(part);
    }
    let (length, checksum) = (bundle.len() as u64, crc32fast::hash(&bundle));
    bundle.extend([&length.to_le_bytes()[..], &checksum.to_le_bytes(), SIGNATURE].concat());
    bundle
}

/// The length of the whole bundle that ends with this, if it is a trailer.
pub fn length(trailer: &[u8; TRAILER_BYTES]) -> Option<u64> {
    let (length, _) = trailer.strip_suffix(SIGNATURE)?.split_first_chunk()?;
    u64::from_le_bytes(*length).checked_add(TRAILER_BYTES as u64)
}

/// Gives nothing if the bundle is damaged.
pub fn unpack(bundle: &[u8]) -> Option<Files> {
    let (mut rest, trailer) = bundle.split_last_chunk()?;
    if length(trailer)? != bundle.len() as u64
        || trailer[8..12] != crc32fast::hash(rest).to_le_bytes()
    {
        return None;
    }
    let mut files = Files::new();
    while !rest.is_empty() {
        let path = str::from_utf8(take_part(&mut rest)?).ok()?;
        files.insert(path, take_part(&mut rest)?);
    }
    Some(files)
}

fn take_part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
    rest.split_off(..usize::try_from(length).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_back_unless_a_byte_is_changed_or_missing() {
        let mut files = Files::new();
        files.insert("game.json", "{}").insert("assets/é.png", [0, 255]).insert("empty", "");
        let bundle = pack(&files);
        assert_eq!(unpack(&bundle).unwrap().contents, files.contents);
        for at in 0..bundle.len() {
            let mut changed = bundle.clone();
            changed[at] ^= 0x80;
            for damaged in [&changed[..], &bundle[..at], &bundle[at + 1..]] {
                assert!(unpack(damaged).is_none(), "byte {at}");
            }
        }
    }
}
