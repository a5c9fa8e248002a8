use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::sync::LazyLock;

use osteon::augment::strategy::pipeline;
use osteon::augment::{RootNoise, Scale};
use osteon::dataset::{Batch, Loader};
use osteon::motion::strategy::centering;
use osteon::pack::strategy::layout;
use osteon::prelude::*;
use osteon::rotation::strategy::representation;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tempfile::TempDir;

use crate::common::{files_under, folder_of, run, sample, shard_paths};

static WALK: LazyLock<Take> = LazyLock::new(|| sample("turning/child"));
static SEVEN: LazyLock<Dataset> = LazyLock::new(|| {
    let clips: Vec<_> =
        (0..7).map(|index| (index * 9, 3 + index * 2, 1.0 + index as f64 / 10.0)).collect();
    Prepare::new().read(folder(&clips).path().join("in")).unwrap().dataset
});

/// Clips by their start, length and body scale.
fn folder(clips: &[(usize, usize, f64)]) -> TempDir {
    let takes: Vec<_> = clips
        .iter()
        .map(|&(start, frames, scale)| {
            run(Scale::new(scale), &WALK.slice(start..start + frames).unwrap())
        })
        .collect();
    folder_of(
        takes
            .iter()
            .enumerate()
            .map(|(index, take)| (format!("class {}/é{index}.bvh", index % 2), take)),
    )
}

fn clips() -> impl Strategy<Value = Vec<(usize, usize, f64)>> {
    vec((0..100usize, 1..6usize, select(&[1.0, 1.0, 1.4][..])), 1..6)
}

fn length() -> impl Strategy<Value = Length> {
    let kinds: &[fn(usize) -> Length] = &[
        |_| Length::Longest,
        Length::windows,
        Length::Pad,
        Length::Crop,
        Length::Window,
        Length::Sample,
        Length::SampleTest,
    ];
    (select(kinds), 1..14usize).prop_map(|(kind, frames)| kind(frames))
}

fn batches(loader: &Loader, epoch: u64) -> Vec<Batch<f32>> {
    loader.epoch(epoch).map(Result::unwrap).collect()
}

/// The bits of each clip's real frames, from flat batches.
fn samples(loader: &Loader, epoch: u64) -> BTreeMap<(String, usize), Vec<u32>> {
    let split = |batch: Batch<f32>| {
        let (size, width) =
            (batch.data.as_slice().len() / batch.names.len(), batch.data.shape()[2]);
        let rows = batch.data.as_slice().chunks(size).zip(batch.lengths).map(|(row, length)| {
            row[..length * width].iter().map(|value| value.to_bits()).collect()
        });
        batch.names.into_iter().zip(batch.starts).zip(rows).collect::<Vec<_>>()
    };
    batches(loader, epoch).into_iter().flat_map(split).collect()
}

proptest! {
    // Each case writes and syncs files.
    #![proptest_config(ProptestConfig { cases: 32, ..crate::config() })]

    #[test]
    fn loading_returns_exactly_what_was_prepared(
        clips in clips(), representation in representation(), space in option::of(select(Space::ALL)), centering in centering(),
        dtype in select(Dtype::ALL), (center_root, contacts) in any::<(bool, bool)>(), shard_bytes in 1..20_000u64,
    ) {
        let folder = folder(&clips);
        let path = |name: &str| folder.path().join(name);
        let center_root = center_root && (space.is_none() || centering != Centering::First);
        let options = Prepare::new().representation(representation).positions(space).centering(centering).center_root(center_root).dtype(dtype).foot_contacts(contacts);
        options.clone().shard_bytes(shard_bytes).run(path("in"), path("out"))?;
        let mapped = Dataset::open(path("out"))?;
        let mut datasets = vec![mapped.save(path("copy"))?, options.read(path("in"))?.dataset, options.memory_budget(0).read(path("in"))?.dataset];
        if representation != Representation::SixDRows {
            mapped.write_npz(File::create(path("out.npz"))?)?;
            datasets.push(Dataset::from_npz(path("out.npz"))?);
        }
        prop_assert_eq!(mapped.clips().len(), clips.len());
        for (index, info) in mapped.clips().iter().enumerate() {
            let extract = Extract::new().representation(representation).positions(space).centering(centering).center_root(center_root);
            let document = Document::open(path("in").join(&info.name))?;
            let (expected, clip) = (document.extract(&extract)?.take.cast(dtype), mapped.clip(index)?);
            prop_assert_eq!(clip.motion.as_take().unwrap(), &expected);
            prop_assert_eq!(&mapped.classes()[info.label.unwrap() as usize], &info.name[..7]);
            let plain = document.extract(&Extract::new())?.take;
            prop_assert_eq!(&clip.foot_contacts, &contacts.then(|| plain.foot_contacts(&plain.skeleton().feet()).unwrap().cast(dtype)));
            for other in &datasets {
                let other = other.clip(index)?;
                prop_assert_eq!((&other.info, &other.motion.as_take().unwrap().cast(dtype), &other.foot_contacts.map(|contacts| contacts.cast(dtype))), (info, &expected, &clip.foot_contacts));
            }
        }
    }

    #[test]
    fn a_changed_shard_is_refused(clips in clips(), [which, at]: [Index; 2], flip in option::of(1..=255u8)) {
        let folder = folder(&clips);
        let out = folder.path().join("out");
        Prepare::new().shard_bytes(9000).run(folder.path().join("in"), &out)?;
        Dataset::open(&out)?.verify()?;
        let path = which.get(&shard_paths(&out)).clone();
        let mut bytes = fs::read(&path)?;
        let at = at.index(bytes.len());
        match flip {
            Some(flip) => bytes[at] ^= flip,
            None => bytes.truncate(at),
        }
        fs::write(&path, bytes)?;
        let error = Dataset::open(&out).and_then(|dataset| dataset.verify()).unwrap_err().to_string();
        prop_assert!(error.contains(&*path.file_name().unwrap().to_string_lossy()) && error.contains(flip.map_or("truncated", |_| "altered")), "{error}");
    }

    #[test]
    fn shards_do_not_depend_on_threads(clips in clips(), shard_bytes in 1..20_000u64, finished: Index) {
        let folder = folder(&clips);
        let path = |name: &str| folder.path().join(name);
        let options = Prepare::new().positions(Space::Node).shard_bytes(shard_bytes);
        options.clone().threads(1).run(path("in"), path("one"))?;
        options.clone().threads(2).run(path("in"), path("two"))?;

        let plan: osteon::dataset::Plan = serde_json::from_str(&serde_json::to_string(&options.plan(path("in"))?)?)?;
        let finished = finished.index(plan.shard_count() + 1);
        (0..finished).try_for_each(|shard| plan.write_shard(shard, path("resumed")).map(drop))?;
        prop_assert!(Dataset::open(path("resumed")).is_err());
        prop_assert_eq!(options.run(path("in"), path("resumed"))?.reused_shards, finished);
        prop_assert!(files_under(&path("one")) == files_under(&path("two")) && files_under(&path("one")) == files_under(&path("resumed")));
    }
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn samples_depend_only_on_their_key(pipeline in pipeline(), length in length(), (seed, epoch) in any::<(u64, u64)>(), size in 1..9usize, world in 1..4usize, prefetch in 0..4usize) {
        let packer = Packer::new().features([Feature::RootPos, Feature::JointRot, Feature::JointVel]);
        let options = Batches::new().pipeline(pipeline.then(RootNoise::new(0.1))).length(length).packer(packer).seed(seed);
        let plain = samples(&options.clone().threads(1).shuffle(false).build(&SEVEN)?, epoch);
        for (seed, epoch) in [(!seed, epoch), (seed, !epoch)] {
            let other = samples(&options.clone().threads(1).seed(seed).build(&SEVEN)?, epoch);
            prop_assert!(other.len() >= 7 && other.iter().all(|(name, bits)| plain.get(name) != Some(bits)));
        }
        for rank in 0..world {
            let stored = serde_json::to_string(&options.clone().threads(2).batch_size(size).rank(rank, world).prefetch(prefetch))?;
            let shared = samples(&serde_json::from_str::<Batches>(&stored)?.build(&SEVEN)?, epoch);
            prop_assert!(shared.len() == plain.len().div_ceil(world) && shared.iter().all(|(name, bits)| plain[name] == *bits));
        }
    }

    #[test]
    fn ranks_share_an_epoch_evenly(world in 1..10usize, size in 1..5usize, (seed, epoch) in any::<(u64, u64)>(), shuffle: bool) {
        let (mut seen, mut counts) = (Vec::new(), BTreeSet::new());
        for rank in 0..world {
            let loader = Batches::new().batch_size(size).seed(seed).shuffle(shuffle).rank(rank, world).threads(1).build(&SEVEN)?;
            let batches = batches(&loader, epoch);
            counts.extend([batches.len(), loader.batch_count(), loader.epoch::<f32>(epoch).len()]);
            seen.extend(batches.into_iter().flat_map(|batch| batch.indices));
        }
        prop_assert_eq!((counts.len(), seen.iter().collect::<BTreeSet<_>>().len()), (1, 7));
        prop_assert!(seen.len() - 7 < world);
    }

    #[test]
    fn mask_rows_sum_to_lengths(length in length(), layout in layout(), size in 1..9usize, seed: u64) {
        let loader = Batches::new().length(length).packer(Packer::new().layout(layout)).batch_size(size).seed(seed).threads(1).build(&SEVEN)?;
        for batch in batches(&loader, 0) {
            let frames = batch.data.frame_count();
            prop_assert!(batch.data.as_slice().iter().all(|value| value.is_finite()));
            prop_assert_eq!(frames, length.frames().unwrap_or(*batch.lengths.iter().max().unwrap()));
            for (slot, sample) in batch.data.view017().outer_iter().enumerate() {
                let whole = SEVEN.clips()[batch.indices[slot]].frames;
                prop_assert_eq!(batch.lengths[slot], if matches!(length, Length::Sample(_) | Length::SampleTest(_)) { frames } else { whole.min(frames) });
                let filled: Vec<_> = sample.axis_iter(ndarray::Axis(batch.data.time_axis() - 1)).map(|frame| frame.iter().any(|&value| value != 0.0)).collect();
                prop_assert_eq!(&batch.mask[slot * frames..][..frames], &filled);
                prop_assert_eq!(filled, (0..frames).map(|frame| frame < batch.lengths[slot]).collect::<Vec<_>>());
            }
        }
    }
}
