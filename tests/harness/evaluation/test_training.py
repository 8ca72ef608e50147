from harness.evaluation.training import credentials_of
from harness.loading.settings import parse_assignments
from harness.loading.specs import Spec


def test_a_model_leaves_out_the_same_credentials_as_the_store():
    secret = [
        "api_key=abc",
        "login=http://me:pw@localhost/v1",
        "query=http://localhost/v1?key=abc",
        'headers={"Authorization": "Bearer abc"}',
        'servers=["http://me:pw@localhost/v1"]',
    ]
    public = ["url=http://localhost/v1?v=2", "window=3", 'sizes={"a": [1, 2.5]}', "rate=nan"]
    settings = parse_assignments([f"mine.{typed}" for typed in secret + public])["mine"]
    assert credentials_of(Spec("mine", None, settings)) == [typed.partition("=")[0] for typed in secret]
