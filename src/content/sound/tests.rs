use std::f64::consts::TAU;
use std::sync::Arc;

use super::playhead::Playhead;
use super::testing::{FIFTH_OGG, corrupted, fixture, played, sine_wav, wav};
use super::{Clip, without_metadata};

/// Each holds this many frames of [`tone`].
const LOOPS: [&str; 5] = ["loop.flac", "loop.mp3", "loop-ms.wav", "loop-ima.wav", "loop-bare.mp3"];
const LOOP_FRAMES: usize = 4410;

fn tone(frame: usize) -> f32 {
    (0.5 * libm::cos(TAU * 440.0 * frame as f64 / 22_050.0)) as f32
}

fn id3(contents: &[u8]) -> Vec<u8> {
    let length = [21, 14, 7, 0].map(|shift| (contents.len() >> shift & 0x7f) as u8);
    [b"ID3\x03\0\0", &length[..], contents].concat()
}

/// Long enough to be streamed.
fn long_mp3() -> Vec<u8> {
    fixture("loop-bare.mp3").repeat(100)
}

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    let error = Clip::decode(file).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn each_format_gives_the_sound_at_its_exact_length() {
    for name in &LOOPS[..4] {
        let file = fixture(name);
        assert_eq!(Clip::decode(&file).unwrap().frames, LOOP_FRAMES, "{name}");
        let frames = played(&file, 3 * LOOP_FRAMES);
        let errors = frames.iter().enumerate().map(|(at, frame)| (frame[1] - tone(at)).abs());
        let mean = errors.sum::<f32>() / frames.len() as f32;
        assert!(mean < 0.03, "{name} is off by {mean}");
    }
}

#[test]
fn a_resampled_loop_has_no_gap_or_click() {
    for name in LOOPS {
        let mut playhead = Playhead::new(Arc::new(Clip::decode(&fixture(name)).unwrap()));
        let mut next = || playhead.next_frame(1.0 / 48_000.0, 1.0, true).unwrap()[0];
        let samples = Vec::from_iter((0..30_000).map(|_| next()));
        let jump = samples.array_windows().map(|[a, b]| (a - b).abs()).fold(0.0, f32::max);
        assert!(jump < 0.045, "{name} jumps by {jump}, and the tone by 0.03");
        let is_quiet = |run: &[f32]| run.iter().all(|sample| sample.abs() < 0.1);
        assert!(!samples.windows(48).any(is_quiet), "{name} has a gap of a millisecond");
    }
}

#[test]
fn a_long_sound_is_streamed_and_loops_exactly() {
    const FRAMES: usize = 600_000;
    let file = sine_wav(440.0, 8192, FRAMES as u32);
    assert!(Clip::decode(&file).unwrap().head.len() < FRAMES / 100);
    let samples =
        file[44..].as_chunks().0.iter().map(|&it| f32::from(i16::from_le_bytes(it)) / 32768.0);
    assert!(
        played(&file, 2 * FRAMES + 9)
            .iter()
            .zip(samples.cycle())
            .all(|(frame, it)| *frame == [it; 2])
    );
}

#[test]
fn a_stream_sounds_the_same_each_time_round() {
    let file = long_mp3();
    let mut clip = Clip::decode(&file).unwrap();
    let (length, head) = (clip.frames, clip.head.len());
    assert!(head < length);
    // A stream may end before its file said that it would.
    (clip.frames, clip.rate) = (2 * length, 1);
    let mut playhead = Playhead::new(Arc::new(clip));
    let frames =
        Vec::from_iter((0..3 * length).map(|_| playhead.next_frame(1.0, 1.0, true).unwrap()));
    let again = (length..length + 2400).find(|&at| frames[at..][..4 * head] == frames[..4 * head]);
    assert!(again.is_some() && frames[length - 9999..length].iter().any(|frame| frame[0] > 0.4));
}

#[test]
fn damage_deep_in_a_stream_is_found_by_verifying_and_plays_as_silence() {
    let mut file = long_mp3();
    let middle = file.len() / 2;
    file[middle + 4..][..9].fill(0xff);
    let clip = Clip::decode(&file).unwrap();
    assert_eq!(clip.verify().unwrap_err(), "the MP3 file is damaged or incomplete at 0:13");
    let [damaged, whole] = [file, long_mp3()].map(|file| played(&file, clip.frames));
    assert!(damaged != whole && damaged[clip.frames - 9999..] == whole[clip.frames - 9999..]);
}

#[test]
fn a_file_that_is_cut_short_or_has_a_hole_is_refused() {
    for name in ["loop.mp3", "loop.flac"] {
        let mut file = fixture(name);
        let middle = file.len() / 2;
        assert_refused(&file[..middle], "damaged or incomplete");
        file[middle..][..middle / 2].fill(0);
        assert_refused(&file, "damaged or incomplete");
    }
    let mut file = long_mp3();
    let middle = file.len() / 2;
    file[middle..][..2000].fill(0);
    assert_refused(&file, "damaged or incomplete at 0:13");
}

#[test]
fn tags_and_cover_pictures_change_nothing_and_are_stripped() {
    // It has what looks like the start of a packet.
    let cover = b"private\xff\xf3\x80\xc4private\xff\xf8".repeat(5);
    let id3v1 = [&b"TAGprivate"[..], &[0; 118]].concat();
    let ape = [&b"APETAGEX"[..], &cover, &[0; 300]].concat();
    for name in LOOPS {
        let plain = fixture(name);
        let ape = if name.ends_with("mp3") { &ape[..] } else { &[] };
        let tagged = [&id3(&cover)[..], &plain, ape, &id3v1].concat();
        let stripped = without_metadata(&tagged).unwrap();
        assert_eq!(memchr::memmem::find(&stripped, b"private"), None, "{name}");
        for file in [tagged, stripped] {
            assert_eq!(Clip::decode(&file).unwrap(), Clip::decode(&plain).unwrap(), "{name}");
        }
    }
}

#[test]
fn other_formats_are_named() {
    assert_refused(&[b"OggS".as_slice(), &[0; 22], &[1, 19], b"OpusHead"].concat(), "is Ogg Opus");
    assert_refused(b"\0\0\0\x20ftypM4A ", "is AAC");
    assert_refused(b"MThd", "is MIDI");
    assert_refused(b"", "not a WAV, Ogg Vorbis, MP3 or FLAC");
}

#[test]
fn limits_are_kept() {
    assert_refused(&vec![0; (25 << 20) + 1], "25 MiB");
    assert_refused(&wav(1, 1, 1000, 8, &vec![0; 600_001]), "10 minutes");
    assert_refused(&wav(1, 1, 0, 8, &[0]), "0 Hz");
    assert_refused(&wav(1, 0, 8000, 8, &[0]), "0 channels");
    assert_refused(&wav(1, 1, 8000, 8, &[]), "no sound");
}

#[test]
fn damaged_files_give_a_clip_or_an_error_without_a_panic() {
    let rounds = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap()) * 200;
    let split = super::flac::split(&fixture("loop.flac")).unwrap();
    for file in
        LOOPS.map(fixture).into_iter().chain([sine_wav(440.0, 8000, 50), FIFTH_OGG.into(), split])
    {
        let truncated = (0..file.len()).step_by(file.len() / 100).map(|end| file[..end].into());
        for damaged in truncated.chain((0..rounds).map(|seed| corrupted(&file, seed))) {
            assert!(Clip::decode(&damaged).map_or(true, |clip| clip.frames > 0));
        }
    }
}
