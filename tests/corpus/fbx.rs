//! FBX joints, used to skin each file's mesh, against the meshes that Maya and Blender exported.

use std::path::PathBuf;

use osteon::anim::Wrap;
use osteon::fbx::Scene;
use osteon::nalgebra::{Matrix3x4, Matrix4, Point3, Vector3};

fn file(name: &str) -> PathBuf {
    let data = std::env::var_os("OSTEON_DATA").expect("run `cargo xtask corpus FOLDER`");
    PathBuf::from(data).join("fbx").join(name)
}

fn matrix(m: &ufbx::Matrix) -> Matrix4<f64> {
    let rows = [m.m00, m.m01, m.m02, m.m03, m.m10, m.m11, m.m12, m.m13, m.m20, m.m21, m.m22, m.m23];
    let mut matrix = Matrix4::identity();
    matrix.fixed_rows_mut::<3>(0).copy_from(&Matrix3x4::from_row_slice(&rows));
    matrix
}

/// The mesh in metres. Its vertices, weights and bind pose come from the library.
fn skinned(name: &str, take: &str, time: f64) -> Vec<Vector3<f64>> {
    let ours = Scene::open(file(name)).unwrap();
    let theirs = ufbx::load_file(file(name).to_str().unwrap(), Default::default()).unwrap();
    let stack = theirs.anim_stacks.iter().find(|it| it.element.name.ends_with(take)).unwrap();
    let (rig, clip) = (&ours.skeleton, ours.clips.iter().find(|it| it.name().ends_with(take)));
    let pose = clip.unwrap().pose(rig, time - stack.time_begin, Wrap::Clamp).unwrap();
    let [rest, posed] = [rig.rest_pose(), pose].map(|pose| rig.forward(&pose).unwrap());
    let metres = Matrix4::new_scaling(ours.file_unit);

    assert!(
        ours.joints.iter().all(|it| theirs.find_node(rig.nodes()[it.index()].name()).is_some())
    );

    let mesh = &theirs.meshes[0];
    let mut sums = vec![(Vector3::zeros(), 0.0); mesh.vertices.len()];
    for cluster in &mesh.skin_deformers[0].clusters {
        let bone = cluster.bone_node.as_ref().unwrap();
        // A scale that the bone's children do not inherit is on a node of its own.
        let scaled = rig.find_node(&format!("{}_scale", bone.element.name));
        let node = scaled.or(rig.find_node(&bone.element.name)).unwrap().index();
        let moved = posed[node].to_matrix() * rest[node].inverse().unwrap().to_matrix();
        let skin = moved * metres * matrix(&bone.node_to_world) * matrix(&cluster.geometry_to_bone);
        for (&vertex, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            let (ufbx::Vec3 { x, y, z }, sum) =
                (mesh.vertices[vertex as usize], &mut sums[vertex as usize]);
            *sum = (
                sum.0 + skin.transform_point(&Point3::new(x, y, z)).coords * weight,
                sum.1 + weight,
            );
        }
    }
    sums.into_iter().map(|(sum, weight)| sum / weight).collect()
}

#[test]
#[ignore = "needs the recordings"]
#[expect(clippy::print_stdout)]
fn joints_skin_each_mesh_as_its_own_program_did() {
    let mut cases = vec![
        (
            "maya_kenney_character_7700_binary.fbx",
            "",
            4,
            "maya_kenney_character_4".to_owned(),
            0.01,
        ),
        (
            "maya_kenney_character_7700_binary.fbx",
            "",
            9,
            "maya_kenney_character_9".to_owned(),
            0.01,
        ),
    ];
    for (take, frame) in [("Spin", 15), ("Wiggle", 20)] {
        // Blender's meshes are in metres, and Maya's in centimetres.
        let mesh = format!("blender_279_sausage_{}_{frame}", take.to_lowercase());
        cases.push(("blender_279_sausage_7400_binary.fbx", take, frame, mesh, 1.0));
    }
    for name in
        ["maya_game_sausage_7500_ascii_combined.fbx", "maya_game_sausage_7500_binary_combined.fbx"]
    {
        for (take, start, frames) in
            [("wiggle", 0, [10, 18]), ("spin", 20, [7, 15]), ("deform", 40, [8, 15])]
        {
            cases.extend(frames.map(|at| {
                (name, take, start + at, format!("maya_game_sausage_{take}_{at}"), 0.01)
            }));
        }
    }
    for (name, take, frame, mesh, scale) in cases {
        let text = std::fs::read_to_string(file(&mesh).with_extension("obj")).unwrap();
        let vertex = |line: &str| {
            Vector3::from_iterator(
                line.split_whitespace().map(|it| it.parse::<f64>().unwrap() * scale),
            )
        };
        let expected: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("v ")).map(vertex).collect();
        let found = skinned(name, take, f64::from(frame) / 24.0);
        assert_eq!(found.len(), expected.len(), "{mesh}");
        let size = expected.iter().map(|at| (at - expected[0]).norm()).fold(0.0, f64::max);
        let gaps = found.iter().zip(&expected).map(|(a, b)| (a - b).norm() / size);
        let gap = gaps.max_by(f64::total_cmp).unwrap();
        println!("{name} {mesh}: {gap:.1e} of its size");
        assert!(gap < 1e-3, "{mesh}: {gap}");
    }
}

#[test]
#[ignore = "needs the recordings"]
fn a_file_that_is_cut_is_refused() {
    for name in ["blender_279_sausage_7400_binary.fbx", "maya_game_sausage_7500_ascii_combined.fbx"]
    {
        let bytes = std::fs::read(file(name)).unwrap();
        // What follows the connections is only a list of the takes, and padding.
        for end in (1..48).map(|part| bytes.len() * part / 50) {
            let refusal = Scene::from_bytes(&bytes[..end]).map(|_| ()).unwrap_err().to_string();
            assert!(refusal.contains("cut short"), "{name} at {end}: {refusal}");
        }
    }
}
