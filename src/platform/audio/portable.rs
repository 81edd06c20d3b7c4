//! Sound on systems other than Linux, whose sound libraries are always there to link to.

use std::sync::{Arc, Mutex, mpsc};

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{Source, fill};

const BLOCK_FRAMES: usize = 512;

/// Returns when the speaker is dropped or there is no device to play on.
pub(super) fn play_on_device(source: &Arc<Mutex<Source>>) -> Option<()> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let channels = usize::from(config.channels).max(1);
    let (source, rate) = (Arc::clone(source), config.sample_rate);
    let mut block = [[0.0; 2]; BLOCK_FRAMES];
    let (close, closed) = mpsc::sync_channel(1);

    let lose = close.clone();
    let on_error = move |error: cpal::Error| {
        // These three are the only errors that a stream is sure to outlive.
        if !matches!(
            error.kind(),
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
        ) {
            let _ = lose.try_send(());
        }
    };
    let on_data = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
        output.fill(0.0);
        for output in output.chunks_mut(BLOCK_FRAMES * channels) {
            let block = &mut block[..output.len() / channels];
            if fill(&source, rate, block).is_none() {
                let _ = close.try_send(());
                return;
            }
            for (speakers, &mut [left, right]) in output.chunks_mut(channels).zip(block) {
                match speakers {
                    [only] => *only = (left + right) / 2.0,
                    _ => speakers[..2].copy_from_slice(&[left, right]),
                }
            }
        }
    };
    let stream = device.build_output_stream(config, on_data, on_error, None).ok()?;
    stream.play().ok()?;
    closed.recv().ok()
}
