//! Sound on systems other than Linux, whose sound libraries are always there to link to.

use std::sync::mpsc;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::feed::Feed;
use crate::sound::Mixer;

const BLOCK_FRAMES: usize = 512;

/// Returns when the speaker is dropped or there is no device to play on.
pub fn play_until_closed(feed: Feed) -> Option<()> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let channels = usize::from(config.channels).max(1);
    let mut mixer = Mixer::new(config.sample_rate);
    let mut block = [[0.0; 2]; BLOCK_FRAMES];
    let (close, closed) = mpsc::sync_channel(1);

    let fill = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
        if feed.deliver(&mut mixer).is_none() {
            let _ = close.try_send(());
        }
        output.fill(0.0);
        for output in output.chunks_mut(BLOCK_FRAMES * channels) {
            let block = &mut block[..output.len() / channels];
            mixer.fill(block);
            for (speakers, &mut [left, right]) in output.chunks_mut(channels).zip(block) {
                match speakers {
                    [only] => *only = (left + right) / 2.0,
                    _ => speakers[..2].copy_from_slice(&[left, right]),
                }
            }
        }
    };
    let stream = device.build_output_stream(config, fill, |_| {}, None).ok()?;
    stream.play().ok()?;
    closed.recv().ok()
}
