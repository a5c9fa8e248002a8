"""A real Ray cluster on loopback: a head and two worker nodes."""

import http.server
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import osteon


@pytest.fixture(scope="module")
def private():
    """Keeps Ray on this machine. With statistics off it would still ask for cloud metadata, unless
    it has a cluster file, and would report that they are off."""
    sink = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
    threading.Thread(target=sink.serve_forever, daemon=True).start()
    # A short path, since Ray puts sockets under it.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        patch.delenv("RAY_ADDRESS", raising=False)
        for name, value in {
            "HOME": home,
            "RAY_TMPDIR": home,
            # Or the workers would starve beside other tests.
            "RAY_worker_niceness": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{sink.server_port}",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }.items():
            patch.setenv(name, value)
        yield
    sink.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_with_no_cluster_it_starts_one_on_loopback(private, many, tmp_path):
    program = (
        "import osteon.ray, ray, sys; osteon.ray.prepare(*sys.argv[1:], fps=15);"
        "print([node['NodeManagerAddress'] for node in ray.nodes()])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, many, tmp_path / "ray"],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert done.stdout.splitlines()[-1].startswith("['127.")
    assert contents(tmp_path / "ray") == contents(
        osteon.prepare(many, tmp_path / "local", fps=15).path
    )


@pytest.fixture(scope="module")
def cluster(private):
    import ray
    from ray.cluster_utils import Cluster

    import osteon.ray  # noqa: F401

    small = {"object_store_memory": 100 << 20}
    cluster = Cluster(
        initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False, **small}
    )
    # First, so that this process attaches to the head, and not to the node that will die.
    ray.init(address=cluster.address)
    workers = [cluster.add_node(num_cpus=1, **small) for _ in range(2)]
    yield cluster, workers
    ray.shutdown()
    cluster.shutdown()


def test_an_epoch_is_a_ray_dataset(cluster, many, tmp_path):
    loader = osteon.Loader(
        osteon.prepare(many, tmp_path), augment=True, normalize=True, batch_size=4
    )
    rows = {
        (it["names"], it["starts"]): it["data"] for it in osteon.ray.epoch(loader, 2).take_all()
    }
    assert len(rows) == len(loader.order(2))
    for batch in loader.epoch(2):
        for name, start, data in zip(batch.names, batch.starts, batch.data, strict=True):
            np.testing.assert_array_equal(rows[name, start], data)


def test_a_bad_file_is_named(cluster, walk, tmp_path):
    (tmp_path / "clips").mkdir()
    shutil.copy(walk, tmp_path / "clips")
    (tmp_path / "clips/cut.bvh").write_text(walk.read_text()[:-2000] + " x")
    with pytest.raises(ValueError, match="cut.bvh"):
        osteon.ray.prepare(tmp_path / "clips", tmp_path / "dataset")


def test_a_node_that_dies_changes_no_byte(cluster, walk, tmp_path):
    cluster, workers = cluster
    source, output = tmp_path / "clips", tmp_path / "ray"
    source.mkdir()
    for copy in range(1000):
        os.symlink(walk, source / f"{copy}.bvh")
    local = contents(osteon.prepare(source, tmp_path / "local").path)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(osteon.ray.prepare, source, output)
        while not running.done() and len(list(output.glob("*.safetensors"))) < 2:
            time.sleep(0.005)
        written = len(list(output.glob("*.safetensors")))
        cluster.remove_node(workers[0], allow_graceful=False)
        assert len(running.result(timeout=600)) == 1000
    assert written < len(local) / 2, "the node must die with work left"
    assert contents(output) == local
