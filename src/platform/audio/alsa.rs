//! Sound on Linux. ALSA is loaded at run time, so that neither a build nor a game needs it.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use libloading::Library;

use super::{Source, fill};

const RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 40_000;
/// Ten milliseconds.
const BLOCK_FRAMES: usize = 480;
/// A little less than a block lasts, so that a device with a fast clock is never kept waiting.
const LEAST_BLOCK_TIME: Duration = Duration::from_micros(9_900);
/// How far the mixer may run ahead of the clock: enough to fill a device's buffer at once.
const MAX_LEAD: Duration = Duration::from_millis(100);
/// A device that takes nothing this many times for one block is gone.
const MAX_FAILED_WRITES: u32 = 8;

const STREAM_PLAYBACK: c_int = 0;
const MODE_BLOCKING: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;
type Text = *const c_char;
type ErrorHandler = extern "C" fn(Text, c_int, Text, c_int, Text, *mut c_void);
type SetErrorHandler = unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>;
type Open = unsafe extern "C" fn(*mut Pcm, Text, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Pcm) -> c_int;

/// Returns when the speaker is dropped or there is no device to play on.
pub(super) fn play_on_device(source: &Arc<Mutex<Source>>) -> Option<()> {
    let mut device = Device::open()?;
    let mut block = [[0.0; 2]; BLOCK_FRAMES];
    let mut mixed_until = Instant::now();
    loop {
        fill(source, RATE, &mut block)?;
        device.write(&block.map(|frame| frame.map(|sample| (sample * 32767.0).round() as i16)))?;
        // A sound card makes the write wait, but a `null` or `file` device takes all it is given.
        let now = Instant::now();
        mixed_until = mixed_until.max(now) + LEAST_BLOCK_TIME;
        thread::sleep((mixed_until - now).saturating_sub(MAX_LEAD));
    }
}

struct Device {
    pcm: Pcm,
    write: Write,
    recover: Recover,
    close: Close,
}

extern "C" fn ignore_error(_: Text, _: c_int, _: Text, _: c_int, _: Text, _: *mut c_void) {}

impl Device {
    fn open() -> Option<Self> {
        // SAFETY: loading ALSA has no preconditions. It is never unloaded, so the functions taken
        // from it stay valid, as does the code of any thread that its plugins start.
        let library = ManuallyDrop::new(unsafe { Library::new("libasound.so.2") }.ok()?);
        // SAFETY: each type is the function's signature in ALSA's `error.h` or `pcm.h`.
        let (set_error_handler, open, set_params, write, recover, close) = unsafe {
            (
                *library.get::<SetErrorHandler>(b"snd_lib_error_set_local\0").ok()?,
                *library.get::<Open>(b"snd_pcm_open\0").ok()?,
                *library.get::<SetParams>(b"snd_pcm_set_params\0").ok()?,
                *library.get::<Write>(b"snd_pcm_writei\0").ok()?,
                *library.get::<Recover>(b"snd_pcm_recover\0").ok()?,
                *library.get::<Close>(b"snd_pcm_close\0").ok()?,
            )
        };
        // SAFETY: the handler reads none of its arguments.
        unsafe { set_error_handler(ignore_error) };

        let mut pcm = ptr::null_mut();
        // SAFETY: `pcm` can be written to, and the name ends in a zero.
        if unsafe { open(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, MODE_BLOCKING) } < 0 {
            return None;
        }
        let device = Self { pcm, write, recover, close };
        let (access, channels, may_resample) = (ACCESS_RW_INTERLEAVED, 2, 1);
        // SAFETY: `pcm` is open.
        let status = unsafe {
            set_params(pcm, FORMAT_S16, access, channels, RATE, may_resample, LATENCY_MICROSECONDS)
        };
        (status >= 0).then_some(device)
    }

    /// Waits until the device has taken every frame, starting it again after an underrun or sleep.
    fn write(&mut self, mut frames: &[[i16; 2]]) -> Option<()> {
        let mut failures = 0;
        while !frames.is_empty() {
            // SAFETY: `pcm` is open and set to frames of this layout, and there are that many.
            let written =
                unsafe { (self.write)(self.pcm, frames.as_ptr().cast(), frames.len() as c_ulong) };
            if written > 0 {
                frames = frames.get(written as usize..)?;
                continue;
            }
            failures += 1;
            if failures == MAX_FAILED_WRITES {
                return None;
            }
            let is_quiet = 1;
            // SAFETY: `pcm` is open. If this fails, so does the next write.
            unsafe { (self.recover)(self.pcm, written as c_int, is_quiet) };
        }
        Some(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: `pcm` is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
