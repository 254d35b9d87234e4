//! A value for each pixel of a window, and how values spread from pixel to pixel.

use std::ops::{Index, IndexMut};

use crate::bitmap::Window;
use crate::control::{checkpoint, checkpoint_at};

pub(super) type Pixel = (i32, i32);

#[derive(Clone)]
pub(super) struct Grid<T> {
    pub window: Window,
    pub values: Vec<T>,
}

/// The nearest source of a pixel. No side of a picture is too long for these numbers.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    source: [u16; 2],
    pub steps: u16,
}

impl Reach {
    pub fn source(self) -> Pixel {
        (self.source[0].into(), self.source[1].into())
    }
}

/// In reading order.
pub(super) fn pixels(window: Window) -> impl Iterator<Item = Pixel> + Clone {
    (window.y0..window.y1).flat_map(move |y| {
        checkpoint();
        (window.x0..window.x1).map(move |x| (x, y))
    })
}

/// The four pixels that lie `steps` away in a row or a column.
pub(super) fn around((x, y): Pixel, steps: i32) -> [Pixel; 4] {
    [(x - steps, y), (x + steps, y), (x, y - steps), (x, y + steps)]
}

/// The pixels of `canvas` within `margin` of the box around `pixels`, if there are any.
pub(super) fn window_of(
    pixels: impl IntoIterator<Item = Pixel>,
    margin: f64,
    canvas: Window,
) -> Option<Window> {
    let boxes =
        pixels.into_iter().map(|(x, y)| Window { x0: x, y0: y, x1: x + 1, y1: y + 1 }.rect());
    Some(canvas.crop(boxes.reduce(|a, b| a.union(b))?.inflate(margin, margin)))
}

impl<T: Copy> Grid<T> {
    pub fn new(window: Window, mut value: impl FnMut(Pixel) -> T) -> Self {
        let mut values = Vec::with_capacity(window.area());
        for y in window.y0..window.y1 {
            checkpoint();
            values.extend((window.x0..window.x1).map(|x| value((x, y))));
        }
        Self { window, values }
    }

    /// Combines each value with those before and after it, `step` apart in lines of this `length`. At
    /// the end of a line, it stands in for the one that is missing.
    fn mixed(&self, length: usize, step: usize, mix: impl Fn([T; 3]) -> T) -> Self {
        let mut values = Vec::with_capacity(self.values.len());
        for line in self.values.chunks(length.max(1)) {
            checkpoint();
            let (first, last) = (&line[..step], &line[length - step..]);
            let [before, after] = [[first, &line[..length - step]], [&line[step..], last]]
                .map(|parts| parts.concat());
            values
                .extend(before.into_iter().zip(line).zip(after).map(|((a, &b), c)| mix([a, b, c])));
        }
        Self { window: self.window, values }
    }

    /// Combines each value with those to its left and right.
    pub fn across(&self, mix: impl Fn([T; 3]) -> T) -> Self {
        self.mixed(self.window.width(), 1, mix)
    }

    /// The same with those above and below.
    pub fn down(&self, mix: impl Fn([T; 3]) -> T) -> Self {
        self.mixed(self.values.len(), self.window.width(), mix)
    }

    pub fn get(&self, (x, y): Pixel) -> Option<T> {
        let Window { x0, y0, x1, y1 } = self.window;
        ((x0..x1).contains(&x) && (y0..y1).contains(&y)).then(|| self[(x, y)])
    }
}

impl<T> Grid<T> {
    fn place(&self, (x, y): Pixel) -> usize {
        (y - self.window.y0) as usize * self.window.width() + (x - self.window.x0) as usize
    }
}

impl<T> Index<Pixel> for Grid<T> {
    type Output = T;

    fn index(&self, pixel: Pixel) -> &T {
        &self.values[self.place(pixel)]
    }
}

impl<T> IndexMut<Pixel> for Grid<T> {
    fn index_mut(&mut self, pixel: Pixel) -> &mut T {
        let place = self.place(pixel);
        &mut self.values[place]
    }
}

/// For each pixel, the source that reaches it first, in up to `most` steps along rows and columns.
/// `may_reach` takes a source and a pixel.
pub(super) fn spread(
    window: Window,
    most: u16,
    is_source: impl Fn(Pixel) -> bool,
    may_reach: impl Fn(Pixel, Pixel) -> bool,
) -> Grid<Option<Reach>> {
    let own = |(x, y): Pixel| Reach { source: [x as u16, y as u16], steps: 0 };
    let mut reached = Grid::new(window, |pixel| is_source(pixel).then(|| own(pixel)));
    let near_open = grown(window, 1, |pixel| reached[pixel].is_none());
    let mut front = Vec::new();
    pixels(window)
        .filter(|&pixel| near_open[pixel] && reached[pixel].is_some())
        .for_each(|pixel| front.push(pixel));
    for steps in 1..=most {
        if front.is_empty() {
            break;
        }
        for (count, from) in std::mem::take(&mut front).into_iter().enumerate() {
            checkpoint_at(count);
            let reach = Reach { steps, ..reached[from].expect("the front has been reached") };
            for to in around(from, 1) {
                if matches!(reached.get(to), Some(None)) && may_reach(reach.source(), to) {
                    reached[to] = Some(reach);
                    front.push(to);
                }
            }
        }
    }
    reached
}

/// The pixels within `steps` of those that `is_inside` takes.
pub(super) fn grown(window: Window, steps: u16, is_inside: impl Fn(Pixel) -> bool) -> Grid<bool> {
    let any = |[a, b, c]: [bool; 3]| a | b | c;
    (0..steps).fold(Grid::new(window, is_inside), |grid, _| {
        let mut grown = grid.across(any);
        grown.values.iter_mut().zip(grid.down(any).values).for_each(|(own, other)| *own |= other);
        grown
    })
}
