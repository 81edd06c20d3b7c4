//! Mends the seam of a loop whose ends a codec has blurred, by predicting it from both sides.

/// The frames that are replaced at each end.
const BLURRED_FRAMES: usize = 48;
/// The frames at each end that it takes to mend them.
pub const NEEDED_FRAMES: usize = BLURRED_FRAMES + 512;
/// How many earlier samples each predicted one depends on.
const ORDER: usize = 24;

/// The samples to play in place of a loop's last frames and then its first, half of them each.
/// `end` and `start` have [`NEEDED_FRAMES`] each, of `width` samples.
pub fn mend(end: &[i16], start: &[i16], width: usize) -> Vec<i16> {
    let gap = 2 * BLURRED_FRAMES;
    let mut seam = vec![0; gap * width];
    for side in 0..width {
        let [end, mut start] = [end, start].map(|samples| {
            Vec::from_iter(samples[side..].iter().step_by(width).map(|&it| f64::from(it)))
        });
        start.reverse();
        let [forwards, backwards] =
            [end, start].map(|it| predicted(&it[..NEEDED_FRAMES - BLURRED_FRAMES], gap));
        for (at, (from, to)) in forwards.iter().zip(backwards.iter().rev()).enumerate() {
            let share = (at as f64 + 0.5) / gap as f64;
            seam[at * width + side] = (from + (to - from) * share) as i16;
        }
    }
    seam
}

/// The samples that would follow these, by linear prediction with Burg's method.
fn predicted(known: &[f64], count: usize) -> Vec<f64> {
    let (mut forward, mut backward, mut filter) = (known.to_vec(), known.to_vec(), vec![1.0]);
    for order in 1..=ORDER {
        let errors = || forward[order..].iter().zip(&backward);
        // The 1 keeps silence from dividing by zero.
        let energy = 1.0 + errors().map(|(f, b)| f * f + b * b).sum::<f64>();
        let reflection = -2.0 * errors().map(|(f, b)| f * b).sum::<f64>() / energy;
        for (f, b) in forward[order..].iter_mut().zip(&mut backward) {
            (*f, *b) = (*f + reflection * *b, *b + reflection * *f);
        }
        filter.push(0.0);
        filter = filter
            .iter()
            .zip(filter.iter().rev())
            .map(|(own, mirrored)| own + reflection * mirrored)
            .collect();
    }
    let mut samples = known.to_vec();
    for _ in 0..count {
        let weighted = filter[1..].iter().zip(samples.iter().rev()).map(|(weight, it)| weight * it);
        samples.push(-weighted.sum::<f64>());
    }
    samples.split_off(known.len())
}
