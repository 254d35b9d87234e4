//! What each preset spends, and on which stages.

use crate::Preset;
use crate::bayes::Search;
use crate::propose::contours::Scoring;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The factor on all prices. Fewer shapes and nodes take less time.
    pub price: f32,
    /// The search for the hierarchy's thresholds. Without it, the stack starts blank.
    pub regions: Option<Search>,
    /// How often a blurred picture is restored with the help of its drawing, and drawn again.
    pub deblurs: usize,
    /// How often the knots of the refined regions are chosen afresh.
    pub refits: usize,
    /// At most how many rounds take in the better shapes of other drawings.
    pub exchanges: usize,
    /// At most how many layers of contours go on top.
    pub layers: usize,
    /// The search for each of those layers.
    pub contours: Search,
    pub scoring: Scoring,
    /// How many of LIVE's circles go on top, unless there is a limit on paths.
    pub circles: usize,
    /// Adam steps on each new contour, or after each round of circles.
    pub adam_steps: usize,
    /// Gauss-Newton sweeps over all shapes before each refit and each layer.
    pub sweeps: usize,
    /// The same at the end. With none, the shapes are not edited either.
    pub last_sweeps: usize,
}

impl Effort {
    pub fn of(preset: Preset) -> Self {
        let balanced = Self {
            price: 1.0,
            regions: Some(Search { random: 0, guided: 0 }),
            deblurs: 2,
            refits: 1,
            exchanges: 0,
            layers: 1,
            contours: Search { random: 3, guided: 1 },
            scoring: Scoring::Priced,
            circles: 0,
            adam_steps: 0,
            sweeps: 2,
            last_sweeps: 3,
        };
        match preset {
            Preset::Fast => Self {
                price: 2.2,
                regions: Some(Search::NONE),
                deblurs: 0,
                refits: 0,
                layers: 0,
                last_sweeps: 1,
                ..balanced
            },
            Preset::Balanced => balanced,
            Preset::Best => Self {
                regions: Some(Search { random: 3, guided: 8 }),
                refits: 2,
                exchanges: 8,
                layers: 1,
                contours: Search { random: 5, guided: 14 },
                sweeps: 8,
                last_sweeps: 8,
                ..balanced
            },
            Preset::Paper => Self {
                price: 1.0,
                regions: None,
                deblurs: 0,
                refits: 0,
                exchanges: 0,
                layers: 256,
                contours: Search { random: 5, guided: 14 },
                scoring: Scoring::Published,
                circles: 0,
                adam_steps: 100,
                sweeps: 0,
                last_sweeps: 0,
            },
            Preset::Live => {
                Self { layers: 0, circles: 128, adam_steps: 500, ..Self::of(Preset::Paper) }
            }
        }
    }
}
