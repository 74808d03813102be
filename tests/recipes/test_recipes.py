"""Runs the shell steps of each recipe against a scratch repository. `.ci/recipes` gives it its tools."""
import functools
import http.server
import json
import os
import platform
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
SOUND = (ROOT / "examples/web.yaml").read_text()
HARMED = SOUND.replace("replicas: 3", "replicas: 1")
ANOTHERS = {"id": 0, "user": {"login": "github-actions[bot]"}, "body": "The coverage is 80%."}


class Scratch(unittest.TestCase):
    def setUp(self):
        self.outside = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.outside / "origin"
        self.folder.mkdir()
        self.environment = os.environ | {"HOME": str(self.outside), "PATH": f"{ROOT / 'tests/recipes'}:{os.environ['PATH']}"}
        self.environment |= {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
        self.sh("git init -q -b main")
        self.base = self.commit({"README": ""})

    def attempt(self, script, **variables):
        return subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=self.folder, env=self.environment | variables,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)

    def sh(self, script):
        done = self.attempt(script)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout.strip()

    def commit(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        return self.sh("git add -A && git commit -q --allow-empty -m change && git rev-parse HEAD")


def chart(manifests, more="", folder="chart", name="shop"):
    return {f"{folder}/Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n{more}", f"{folder}/templates/web.yaml": manifests}


class GitHub(Scratch):
    def setUp(self):
        super().setUp()
        self.store = self.outside / "comments.json"
        self.store.write_text(json.dumps([ANOTHERS]))

    def comments(self):
        return json.loads(self.store.read_text())

    def steps(self, inputs):
        """Those of the action as the recipe uses it, each with its variables."""
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        recipe = yaml.safe_load((ROOT / "docs/recipes/github.yml").read_text())["jobs"]["check"]["steps"][-1]["with"]
        given = {name: about.get("default") for name, about in action["inputs"].items()} | recipe | inputs
        context = {f"inputs.{name}": value for name, value in given.items()} | {
            "github.action_repository": "owner/podsim", "github.action_ref": "v0", "github.event.number": "7", "github.event.pull_request.base.sha": self.base}
        return [(step["run"], {name: context[value.strip("${} ")] for name, value in step["env"].items()}) for step in action["runs"]["steps"]]

    def pull_request(self, files, inputs=None, **variables):
        """Runs the action in a shallow checkout of the merge, as a runner has it."""
        origin = self.folder
        self.sh("git checkout -q -B topic main")
        self.commit(files)
        merge = self.sh("git checkout -q -B merge main && git merge -q --no-ff topic -m merge && git rev-parse HEAD")
        self.folder = Path(tempfile.mkdtemp(dir=self.outside))
        self.sh(f"git clone -q --depth 1 --branch merge file://{origin} .")
        variables |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_REF": "refs/pull/7/merge", "GITHUB_SHA": merge, "GITHUB_REPOSITORY": "team/shop",
                      "GITHUB_WORKFLOW": "podsim", "GITHUB_JOB": "check", "GITHUB_STEP_SUMMARY": str(self.outside / "summary"),
                      "RUNNER_TEMP": str(self.outside), "COMMENTS": str(self.store)}
        done = [self.attempt(script, **own, **variables) for script, own in self.steps(inputs or {})]
        self.assertEqual(done[0].returncode, 0, done[0].stdout)
        self.folder = origin
        return done[-1]

    def assert_ends(self, done, code, text):
        self.assertEqual(done.returncode, code, done.stdout)
        self.assertIn(text, self.comments()[-1]["body"], done.stdout)

    def test_it_keeps_one_comment_of_its_own_and_leaves_the_others(self):
        self.base = self.commit(chart(SOUND))
        self.assert_ends(self.pull_request(chart(HARMED)), 1, "this change does harm")
        self.assert_ends(self.pull_request({"README": "more"}), 0, "no change in what the workloads survive** on Kubernetes 1.36")
        self.assertEqual((len(self.comments()), self.comments()[0]), (2, ANOTHERS))
        self.assert_ends(self.pull_request({"README": "more"}, {"kubernetes": "1.34"}), 0, "Kubernetes 1.34")
        self.assertEqual(len(self.comments()), 3)

    def test_a_new_chart_has_an_empty_baseline(self):
        self.assert_ends(self.pull_request(chart(SOUND)), 0, "deployment/web app is new")

    def test_a_fork_gets_the_verdict_and_the_summary(self):
        self.base = self.commit(chart(SOUND))
        for manifests, code in [(SOUND + "# more\n", 0), (HARMED, 1)]:
            done = self.pull_request(chart(manifests), IS_FORK="1")
            self.assertEqual((done.returncode, self.comments()), (code, [ANOTHERS]), done.stdout)
        self.assertIn("this change does harm", (self.outside / "summary").read_text())

    def test_a_dependency_is_fetched_from_its_repository(self):
        self.commit(chart(SOUND.replace("replicas: 3", "replicas: {{ .Values.replicas }}"), folder="web", name="web"))
        self.sh(f"helm package web -d {self.outside}/charts && helm repo index {self.outside}/charts && git rm -qr web")
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=self.outside / "charts")
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        needs = f"dependencies: [{{name: web, version: 1.0.0, repository: 'http://127.0.0.1:{server.server_port}'}}]"
        self.base = self.commit(chart("", needs) | {"chart/values.yaml": "web: {replicas: 3}"})
        self.assert_ends(self.pull_request({"chart/values.yaml": "web: {replicas: 1}"}), 1, "`replicas` of deployment/web went from `3` to `1`")

    def test_a_folder_of_manifests_needs_no_helm(self):
        self.base = self.commit({"k8s/web.yaml": SOUND})
        self.assert_ends(self.pull_request({"k8s/web.yaml": HARMED}, {"path": "k8s"}), 1, "k8s/web.yaml:5")

    def test_a_chart_that_does_not_render_and_a_wrong_path_fail(self):
        self.base = self.commit(chart(SOUND))
        self.assertNotEqual(self.pull_request(chart("{{ fail \"broken\" }}")).returncode, 0)
        self.assertIn("Neither the pull request", self.pull_request({"README": "more"}, {"path": "chrat"}).stdout)
        self.assertEqual(self.comments(), [ANOTHERS])

    def test_it_installs_the_binary_of_its_release(self):
        script, variables = self.steps({})[0]
        others = [folder for folder in self.environment["PATH"].split(":") if not shutil.which("podsim", path=folder)]
        done = self.attempt(script, **variables, PATH=":".join(others), RELEASES=str(ROOT / "target/dist"), GITHUB_ACTION_PATH=str(ROOT),
                            RUNNER_TEMP=str(self.outside), RUNNER_OS="Linux", GITHUB_PATH=str(self.outside / "path"))
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("CrashLoopBackOff", self.sh(f"$(cat {self.outside}/path)/podsim run lesson"))


class GitLab(Scratch):
    def merge_request(self, files):
        job = yaml.safe_load((ROOT / "docs/recipes/gitlab-ci.yml").read_text())["podsim"]
        self.commit(files)
        self.sh("git clean -ffdxq")
        return self.attempt("\n".join(job["script"]), **job["variables"], CI_MERGE_REQUEST_DIFF_BASE_SHA=self.base, TMPDIR=str(self.outside))

    def test_it_works_for_a_new_folder_and_again_in_the_same_workspace(self):
        done = self.merge_request({"k8s/web.yaml": SOUND})
        self.assertEqual(done.returncode, 0, done.stdout)
        self.base = self.sh("podsim init k8s >/dev/null && git rev-parse HEAD")
        self.assertIn("7 passed", self.merge_request({}).stdout)
        done = self.merge_request({"k8s/web.yaml": HARMED})
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertIn("The loss of one pod", done.stdout)


class PreCommit(Scratch):
    def test_it_stops_a_commit_with_a_finding(self):
        self.commit({".pre-commit-config.yaml": (ROOT / "docs/recipes/pre-commit-config.yaml").read_text(), "k8s/web.yaml": SOUND})
        self.sh("pre-commit run --all-files")
        self.commit({"k8s/web.yaml": SOUND.replace("targetPort: http", "targetPort: htp")})
        self.assertIn("service-port-unresolved", self.attempt("pre-commit run --all-files").stdout)


class Krew(Scratch):
    def test_its_manifest_names_what_the_archive_holds(self):
        manifest = yaml.safe_load(self.sh(f"{ROOT}/.ci/krew https://example.com/podsim v0 {ROOT}/target/dist"))
        [own] = manifest["spec"]["platforms"]
        archive = ROOT / "target/dist" / own["uri"].rsplit("/", 1)[1]
        self.assertEqual(own["selector"]["matchLabels"], {"os": "linux", "arch": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]})
        self.assertIn(own["sha256"], self.sh(f"sha256sum {archive}"))
        self.sh(f"tar -xzf {archive} && mkdir plugin && cp {' '.join(file['from'] for file in own['files'])} plugin")
        self.assertIn("kubectl podsim", self.sh(f"plugin/{own['bin']} --help"))
