//! Checks `find_path` on seeded random maps against distances that are found by plain relaxation.

use serde_json::json;
use wireplay::{Effect, Files, Game, Script};

const SIDE: i32 = 12;

struct Map(Vec<Vec<char>>);

impl Map {
    fn random(mut seed: u64) -> Self {
        let mut tile = |_| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            ['#', '#', '=', '.', '.', '.', '.', '.'][(seed >> 61) as usize]
        };
        Self((0..SIDE).map(|_| (0..SIDE).map(&mut tile).collect()).collect())
    }

    fn allows(&self, [x, y]: [i32; 2], [across, down]: [i32; 2]) -> bool {
        if across != 0 && down != 0 {
            return self.allows([x, y], [across, 0])
                && self.allows([x, y], [0, down])
                && self.allows([x + across, y], [0, down])
                && self.allows([x, y + down], [across, 0]);
        }
        let tile = self.0.get((y + down) as usize).and_then(|row| row.get((x + across) as usize));
        tile.is_some_and(|&tile| tile == '.' || (tile == '=' && down != 1))
    }

    /// From the top left, in rows.
    fn distances(&self, steps: &[[i32; 2]]) -> Vec<f64> {
        let mut distances = vec![f64::INFINITY; (SIDE * SIDE) as usize];
        distances[0] = 0.0;
        for at in (0..SIDE * SIDE).cycle().take(10_000) {
            for &step in steps.iter().filter(|&&step| self.allows([at % SIDE, at / SIDE], step)) {
                let next = (at + step[0] + SIDE * step[1]) as usize;
                distances[next] = distances[next].min(distances[at as usize] + length(step));
            }
        }
        distances
    }

    /// What `find_path` gives from the top left to each cell.
    fn paths(&self, diagonal: bool) -> Vec<Vec<[i32; 2]>> {
        let legend = json!({ "#": { "color": "#888", "blocks": true }, "=": { "color": "#888", "blocks": ["top"] } });
        let game = json!({ "format": 1, "name": "Paths", "tilesets": { "T": { "size": [2, 2], "legend": legend } },
            "tilemaps": { "M": { "tileset": "T", "rows": Vec::from_iter(self.0.iter().map(String::from_iter)) } },
            "objects": { "G": { "transform": { "tilemap": "M" } } }, "scene": [{ "object": "G" }] });
        let game = Game::load(Files::new().insert("game.json", game.to_string())).unwrap();
        let print = |at| json!({ "print": format!("find_path([0, 0], [{}, {}], {diagonal})", at % SIDE * 2, at / SIDE * 2) });
        let script = json!({ "format": 1, "script": Vec::from_iter((0..SIDE * SIDE).map(print)) });
        let mut play = game.start(0);
        Script::parse(&game, "script", &script.to_string()).unwrap().run(&mut play).unwrap();
        let logged = |effect| if let Effect::Log(text) = effect { text } else { String::new() };
        let printed = String::from_iter(play.take_effects().into_iter().map(logged));
        let cells = |line: &str| {
            let middles: Vec<[i32; 2]> =
                serde_json::from_str(&line.replace("vec(", "[").replace(')', "]")).unwrap();
            middles.into_iter().map(|middle| middle.map(|along| along / 2)).collect()
        };
        printed.lines().map(cells).collect()
    }
}

fn length([across, down]: [i32; 2]) -> f64 {
    f64::from(across * across + down * down).sqrt()
}

#[test]
fn a_path_is_as_short_as_any_and_takes_only_open_steps() {
    let all = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
    let mut found = 0;
    for (seed, steps) in (0..8).zip([&all[..4], &all[..]].into_iter().cycle()) {
        let map = Map::random(seed);
        for (goal, (path, least)) in
            (0..).zip(map.paths(steps.len() == 8).iter().zip(map.distances(steps)))
        {
            let (mut at, mut distance) = ([0, 0], 0.0);
            for &next in path {
                let step = [next[0] - at[0], next[1] - at[1]];
                assert!(steps.contains(&step) && map.allows(at, step), "seed {seed}: {path:?}");
                (at, distance) = (next, distance + length(step));
            }
            if least.is_finite() {
                assert_eq!(at, [goal % SIDE, goal / SIDE], "seed {seed}");
                assert!((distance - least).abs() < 1e-9, "seed {seed}: {path:?}");
                found += 1;
            } else {
                assert!(path.is_empty(), "seed {seed}: {path:?}");
            }
        }
    }
    assert!(found > 200, "only {found} goals could be reached");
}
