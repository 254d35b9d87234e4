//! Measures the CUDA back end beside the CPU's. `make gpu-check` packs this with its inputs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use kurbo::{CubicBez, Point, Vec2};
use rand::RngExt;
use resvg::{tiny_skia, usvg};

use super::*;
use crate::raster::Backend as _;
use crate::scene::{Contour, Paint, Rgba, Segment};
use crate::{Backend, Preset, refine};

/// The scene for which other differentiable rasterizers publish times.
const CURVES: usize = 2048;
const WIDTH: usize = 2040;
const HEIGHT: usize = 1344;
/// In px. About three curves lie over each pixel.
const RADIUS: f64 = 36.0;
const SWEEPS: usize = 16;
/// How far the back ends' results may be apart, in dB.
const AGREEMENT: f64 = 0.1;

/// The median milliseconds, and the dB of the result.
type Figures = (f64, f64);

#[test]
#[ignore = "a measurement: needs a GPU, the command in LIVBOC, and PICTURES, a folder of bitmaps"]
fn the_gpu_beside_the_cpu() {
    let folder = std::env::var_os("PICTURES").expect("PICTURES names a folder");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = files.collect();
    files.sort();
    println!("\n| Work | CPU, ms | GPU, ms | Speed-up | CPU, dB | GPU, dB |");
    println!("|---|---|---|---|---|---|");
    let mut worst = 0.0f64;
    let mut row = |name: String, measure: &dyn Fn(Backend) -> Figures| {
        let [(cpu, cpu_db), (gpu, gpu_db)] = [Backend::Cpu, Backend::Cuda].map(measure);
        println!("| {name} | {cpu:.2} | {gpu:.2} | {:.1} | {cpu_db:.2} | {gpu_db:.2} |", cpu / gpu);
        worst = worst.max((cpu_db - gpu_db).abs());
    };
    // Before this process opens the GPU, which would shorten the command's start-up.
    for file in &files {
        row(format!("{}: the whole command", file.file_name().unwrap().display()), &|backend| {
            command(file, backend)
        });
    }
    for file in &files {
        let bitmap = Bitmap::open(file).unwrap();
        let options = Options { preset: Preset::Fast, backend: Backend::Cpu, ..Options::default() };
        let shapes = Vec::from_iter(vectorize(&bitmap, &options).unwrap().shapes().cloned());
        let (name, paths) = (file.file_name().unwrap().display(), shapes.len());
        row(format!("{name}: refining {paths} paths"), &|backend| {
            with_job(&bitmap, backend, |job| refinement(job, &shapes))
        });
    }
    let blank = Bitmap::new(WIDTH, HEIGHT, vec![[0; 4]; WIDTH * HEIGHT]);
    let (target, shapes) =
        (crate::raster::Cpu::new(&blank).render(&curves(0.0)).image, curves(1.5));
    row(format!("{CURVES} curves: one pass"), &|backend| {
        with_job(&target, backend, |job| {
            let (time, loss) = median(41, || job.evaluate(&shapes).loss);
            (time, decibels(loss, &target))
        })
    });
    row(format!("{CURVES} curves: refining"), &|backend| {
        with_job(&target, backend, |job| refinement(job, &shapes))
    });
    assert!(worst <= AGREEMENT, "the back ends are {worst} dB apart");
}

/// Closed curves of four cubics, every other one translucent, with each point moved by up to `error`.
fn curves(error: f64) -> Vec<Shape> {
    let rng = &mut StdRng::seed_from_u64(0);
    let curve = |index: usize| {
        let [x, y] = [WIDTH, HEIGHT].map(|side| rng.random_range(0.0..side as f64));
        let points: [Point; 12] = std::array::from_fn(|point| {
            let reach = RADIUS * rng.random_range(0.7..1.3) + error * rng.random_range(-1.0..1.0);
            Point::new(x, y) + Vec2::from_angle((30.0 * point as f64).to_radians()) * reach
        });
        let sides = [0, 3, 6, 9].map(|first| {
            let [p0, p1, p2, p3] = [0, 1, 2, 3].map(|point| points[(first + point) % points.len()]);
            Segment::curve(CubicBez { p0, p1, p2, p3 })
        });
        let color = Rgba([rng.random(), rng.random(), rng.random(), [1.0, 0.5][index % 2]]);
        Shape::filled(vec![Contour::new(sides.into())], Paint::Solid(color))
    };
    (0..CURVES).map(curve).collect()
}

fn with_job(bitmap: &Bitmap, backend: Backend, work: impl Fn(&Job) -> Figures + Sync) -> Figures {
    let options = &Options::default();
    let figures = Backends::run(backend, 0.0, |backends| {
        backends.confirm()?;
        Control::run(options, &Cancel::default(), drop, |control| {
            let run = Run::new(options, Effort::of(options.preset), backends, control);
            run.with_job(bitmap, run.prices(bitmap, 1.0), &Default::default(), &work)
        })
    });
    figures.unwrap()
}

fn refinement(job: &Job, start: &[Shape]) -> Figures {
    let (time, loss) = median(7, || {
        let (mut shapes, mut evaluation) = (start.to_vec(), job.evaluate(start));
        // One at a time, so that both back ends do as many.
        for _ in 0..SWEEPS {
            evaluation = refine::gauss_newton(job, &mut shapes, evaluation, 1);
        }
        evaluation.loss
    });
    (time, decibels(loss, job.bitmap))
}

/// `--preset best`, with the start of the process and of the GPU. resvg draws the result.
fn command(file: &Path, backend: Backend) -> Figures {
    let mut command = Command::new(std::env::var_os("LIVBOC").expect("LIVBOC names the command"));
    command.arg(file).args(["-o", "-", "--preset", "best", "--backend"]);
    command.arg(format!("{backend:?}").to_lowercase());
    let (time, output) = median(3, || command.output().unwrap());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = usvg::Tree::from_data(&output.stdout, &Default::default(), &Default::default());
    let bitmap = Bitmap::open(file).unwrap();
    let mut drawn = tiny_skia::Pixmap::new(bitmap.width as u32, bitmap.height as u32).unwrap();
    resvg::render(&tree.unwrap(), Default::default(), &mut drawn.as_mut());
    let levels = drawn.data().iter().zip(bitmap.pixels.as_flattened());
    let loss = levels.map(|(a, b)| (f64::from(a.abs_diff(*b)) / 255.0).powi(2)).sum();
    (time, decibels(loss, &bitmap))
}

/// The median milliseconds of `runs` runs, and the result of that run.
fn median<T>(runs: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let mut timed = Vec::from_iter((0..runs).map(|_| {
        let (start, result) = (Instant::now(), work());
        (1e3 * start.elapsed().as_secs_f64(), result)
    }));
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.swap_remove(runs / 2)
}

fn decibels(loss: f64, bitmap: &Bitmap) -> f64 {
    -10.0 * (loss / (3 * bitmap.pixels.len()) as f64).log10()
}
