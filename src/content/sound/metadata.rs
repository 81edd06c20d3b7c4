//! Takes the tags out of a sound file: its artist, comments, cover picture and the like.

use std::io::Cursor;

use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};

use super::clip::{is_mp3, without_id3};
use super::{flac, mp3, wav};

/// A Vorbis comment header with no vendor and no comments.
const NO_COMMENTS: &[u8] = b"\x03vorbis\0\0\0\0\0\0\0\0\x01";

/// The same samples. Gives nothing for a file that is no sound.
pub fn without_metadata(file: &[u8]) -> Option<Vec<u8>> {
    match without_id3(file) {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => {
            wav::plain(chunks)
        }
        file @ [b'O', b'g', b'g', b'S', ..] => ogg(file),
        file @ [b'f', b'L', b'a', b'C', ..] => flac::plain(file),
        rest if is_mp3(file) => mp3::plain(rest).map(Vec::from),
        _ => None,
    }
}

fn ogg(file: &[u8]) -> Option<Vec<u8>> {
    let (mut reader, mut writer) =
        (PacketReader::new(Cursor::new(file)), PacketWriter::new(Vec::new()));
    for (index, packet) in std::iter::from_fn(|| reader.read_packet().ok()?).enumerate() {
        let end = match (packet.last_in_stream(), packet.last_in_page()) {
            (true, _) => PacketWriteEndInfo::EndStream,
            (_, true) => PacketWriteEndInfo::EndPage,
            _ => PacketWriteEndInfo::NormalPacket,
        };
        let (stream, position) = (packet.stream_serial(), packet.absgp_page());
        let data = if index == 1 { NO_COMMENTS.into() } else { packet.data };
        writer.write_packet(data, stream, end, position).ok()?;
    }
    Some(writer.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::sound::Clip;
    use crate::content::sound::testing::{FIFTH_OGG, sine_wav};

    #[test]
    fn the_tags_go_and_the_samples_stay() {
        let mut tagged_wav = sine_wav(440.0, 8000, 51);
        tagged_wav.splice(12..12, *b"LIST\x07\0\0\0private\0");
        tagged_wav.extend(b"id3 \x07\0\0\0private\0");
        let length = tagged_wav.len() as u32 - 8;
        tagged_wav[4..8].copy_from_slice(&length.to_le_bytes());
        let vendor =
            &FIFTH_OGG[memchr::memmem::find(FIFTH_OGG, b"\x03vorbis").unwrap() + 11..][..4];
        let tagged_ogg = [FIFTH_OGG, b"TAGprivate"].concat();
        for (file, tag) in
            [(&tagged_wav, &b"private"[..]), (&tagged_ogg, b"private"), (&tagged_ogg, vendor)]
        {
            let stripped = without_metadata(file).unwrap();
            assert_eq!(memchr::memmem::find(&stripped, tag), None);
            assert_eq!(Clip::decode(&stripped).unwrap(), Clip::decode(file).unwrap());
        }
    }
}
