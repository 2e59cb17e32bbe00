from tests.support import cli


def test_a_report_on_three_likes_says_what_is_missing(runtime, tmp_path):
    (tmp_path / "likes.csv").write_text("user_id,post_id\nu1,p1\nu1,p2\nu2,p1\n")
    assert "graphsvc build" in cli(runtime.settings, "report", "--out", "-", status=1).stderr
    cli(runtime.settings, "run", tmp_path / "likes.csv")
    page = cli(runtime.settings, "report", "--post", "p1", "--draft", "a", "--draft", "b", "--out", "-").stdout
    assert "No trait is known" in page
    assert "<td" not in page
