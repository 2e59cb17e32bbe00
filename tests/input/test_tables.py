import gzip
import tracemalloc
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.readers import LoadOptions, check
from tests.input.files import causes, read, write

INTERESTS = "user_id,topic,weight\nu1,café,0.5\nu2,tea,1\n"
ROWS = [{"user_id": "u1", "topic": "café", "weight": 0.5}, {"user_id": "u2", "topic": "tea", "weight": 1}]
LONG_IDS = ["1800000000000000001", "1800000000000000002"]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + INTERESTS.replace("\n", "\r\n"),
        INTERESTS.replace("\n", "\r"),
        INTERESTS.replace(",", ";").replace("0.5", "0,5"),
        INTERESTS.replace(",", "\t"),
        INTERESTS.replace(",", ", "),
        INTERESTS.replace("\n", ",\n"),
        INTERESTS.replace("é", "e\u0301"),
        INTERESTS.replace("user_id,topic,weight", "User ID ,TOPIC,Weight"),
        'sep=,\n"Interests, 2026",,\n\n' + INTERESTS + ",,\n  \n",
        INTERESTS.replace("u2", "user_id,topic,weight\nu2"),
        "weight,topic,userId\n.5,café,u1\n1.0,tea,u2",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    rows, report = read(write(tmp_path, interests_csv=saved))
    assert (rows, report.read, report.rejected) == (ROWS, 2, 0)


def test_every_format_gives_the_same_rows(tmp_path):
    write(tmp_path, interests_csv_gz=gzip.compress(INTERESTS.encode()), interests_jsonl=ROWS)
    write(tmp_path, INTERESTS_TSV=INTERESTS.replace(",", "\t"))
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "interests.parquet")
    (tmp_path / "interests-2.parquet").mkdir()
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "interests-2.parquet" / "part-0.parquet")
    table = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
    workbook(tmp_path / "interests.xlsx", Notes=[["Read me"]], Data=[["Title"], [], *table])
    workbook(tmp_path / "everything.xlsx", Interests=table)
    assert read(tmp_path)[0] == ROWS * 7


def test_typed_cells(tmp_path):
    at = datetime(2026, 1, 1, tzinfo=UTC)
    columns = {"post_id": [7.0], "tags": [["a|b", "c"]], "image_vector": [[0.5, 1]], "candidate": [False]}
    pq.write_table(
        pa.table(columns | {"created_at": pa.array([at], pa.timestamp("ns", "UTC"))}),
        tmp_path / "posts.parquet",
    )
    assert read(tmp_path)[0] == [
        {
            "post_id": "7",
            "tags": ["a|b", "c"],
            "image_vector": [0.5, 1],
            "candidate": False,
            "created_at": at.timestamp() * 1e6,
        }
    ]


def test_lists_images_and_missing_values(tmp_path):
    posts = "post_id,tags,image,image_vector\np1,a| b|,pics\\1.png,-1|0.5\np2,\"['a', 'b']\",NA,\np3,NA,,1|x\n"
    rows, report = read(write(tmp_path, posts_csv=posts))
    assert rows == [
        {
            "post_id": "p1",
            "tags": ["a", "b"],
            "image": str(tmp_path / "pics" / "1.png"),
            "image_vector": [-1, 0.5],
        },
        {"post_id": "p2", "tags": ["a", "b"]},
    ]
    assert "'x' is not a number" in causes(report)[4]


def test_ids_stay_exact_text(tmp_path):
    ids = [*LONG_IDS, "007", "NA", "null"]
    lines = "".join(f"u1,{id_}\n" for id_ in [*ids, "", "1.8E+18"])
    rows, report = read(write(tmp_path / "csv", likes_csv="user_id,post_id\n" + lines))
    assert [row["post_id"] for row in rows] == ids
    assert "post_id is empty" in causes(report)[7]
    assert "spreadsheet" in causes(report)[8]

    numbers = [*map(int, LONG_IDS), 10**30 + 1]
    rows, report = read(write(tmp_path / "json", posts_jsonl=[{"post_id": id_} for id_ in [*numbers, None, 1.8e18]]))
    assert [row["post_id"] for row in rows] == list(map(str, numbers))
    assert list(causes(report)) == [4, 5]

    rows, report = read(workbook(tmp_path / "posts.xlsx", Data=[["post_id"], [12], [LONG_IDS[0]], [numbers[0]]]))
    assert [row["post_id"] for row in rows] == ["12", LONG_IDS[0]]
    assert "too long" in causes(report)[4]


def test_each_bad_row_has_its_line_and_the_rest_load(tmp_path):
    posts = 'post_id,text,candidate\np1,"two\nlines",yes\np2,a,b,c\np3,x,maybe\np4\n'
    posts += 'p5,"a"b,no\np6,ok,no\np7,"open'
    rows, report = read(write(tmp_path, posts_csv=posts))
    assert [(row["post_id"], row["text"]) for row in rows] == [("p1", "two\nlines"), ("p6", "ok")]
    assert list(causes(report)) == [4, 5, 6, 7, 9]
    assert (report.read, report.loaded, report.rejected) == (7, 2, 5)


def test_a_long_list_of_rejections_goes_to_a_file(tmp_path):
    folder = write(tmp_path / "data", likes_csv="user_id,post_id\n" + "u1,\n" * 150)
    report = check(folder, LoadOptions(rejects=tmp_path / "rejects.csv"))
    assert len((tmp_path / "rejects.csv").read_text().splitlines()) == 151
    assert "50 more rejected" in list(report.messages())[-1]
    with pytest.raises(BadInput, match="overwrite"):
        check(folder, LoadOptions(rejects=folder / "likes.csv"))


def test_a_column_settles_its_own_date_order_or_asks(tmp_path):
    unclear = "user_id,post_id,created_at\nu1,p1,03/04/2026\n"
    assert "--date-order" in causes(read(write(tmp_path, likes_csv=unclear))[1])[2]
    march = read(tmp_path, date_order="mdy")[0][0]["created_at"]
    april = read(write(tmp_path, likes_csv=unclear + "u1,p2,\n" * 12_000 + "u1,p3,25/04/2026\n"))[0][0]["created_at"]
    assert [datetime.fromtimestamp(at / 1e6, UTC).month for at in (march, april)] == [3, 4]
    mixed = unclear + "u1,p2,25/04/2026\nu1,p3,04/25/2026\n"
    assert list(causes(read(write(tmp_path, likes_csv=mixed))[1])) == [2]


def test_ratings_need_a_threshold(tmp_path):
    write(tmp_path, likes_csv="user_id,post_id,rating\nu1,p1,1\nu1,p2,4\n")
    with pytest.raises(BadInput, match="--min-rating"):
        read(tmp_path)
    rows, report = read(tmp_path, min_rating=4)
    assert [row["post_id"] for row in rows] == ["p2"]
    assert report.summary()[0].endswith("2 read, 1 loaded, 0 rejected, 1 skipped (rated below --min-rating)")


def test_trait_scale(tmp_path):
    write(tmp_path, users_csv="user_id,openness\nu1,4\n")
    assert "--trait-scale" in causes(read(tmp_path)[1])[2]
    assert read(tmp_path, trait_scale=(1, 5))[0] == [{"user_id": "u1", "openness": 0.75}]


def test_a_rejected_row_still_protects_its_user(tmp_path):
    rows, report = read(write(tmp_path, users_csv="user_id,age,opted_out,openness\nu1,30,yes,9\nu2,15,,9\nu3,30,,9\n"))
    assert rows == [{"user_id": "u1", "opted_out": True}, {"user_id": "u2", "age": (15, 15, None)}]
    assert report.rejected == 3


def test_renames_and_unknown_columns(tmp_path):
    write(
        tmp_path,
        posts_csv="sku,body,text,colour\np1,Shoes,old,red\np2,Tea,old,red\n",
        likes_csv="who,sku\nu1,p1\n",
    )
    with pytest.raises(BadInput, match=r"no column user_id or post_id.*--map"):
        read(tmp_path)
    rows, report = read(tmp_path, renames={"sku": "post_id", "posts.body": "text", "Who": "user_id"})
    assert (rows[0], rows[2]) == ({"post_id": "p1", "text": "Shoes"}, {"user_id": "u1", "post_id": "p1"})
    assert sum("'colour'" in message for message in report.messages()) == 1


def test_only_a_file_given_by_name_is_known_by_its_columns(tmp_path):
    write(tmp_path, users_csv="user_id\nu1\n", test_csv="user_id,post_id\nu2,p1\n", things_csv="id\n1\n")
    rows, report = read(tmp_path)
    assert rows == [{"user_id": "u1"}]
    assert "test.csv: passed over" in report.notes[0]
    assert read(tmp_path / "test.csv")[0] == [{"user_id": "u2", "post_id": "p1"}]
    with pytest.raises(BadInput, match="--table"):
        read(tmp_path / "things.csv")
    assert read(tmp_path / "things.csv", table="brands")[0] == [{"brand_id": "1"}]


def test_other_encodings_are_named_never_guessed(tmp_path):
    rows, report = read(write(tmp_path, interests_csv=INTERESTS.encode("cp1252")))
    assert rows == ROWS[1:]
    assert "--encoding" in causes(report)[2]
    assert read(tmp_path, encoding="cp1252")[0] == ROWS
    with pytest.raises(BadInput, match="--encoding"):
        read(write(tmp_path, interests_csv=INTERESTS.encode("utf-16")))
    assert read(tmp_path, encoding="utf-16")[0] == ROWS


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes_md": "x"}, "holds no table"),
        ({"likes_csv": ""}, "empty"),
        ({"likes_csv": "u1,p1\n"}, "Add a header"),
        ({"users_csv": "user_id,age,Age\n"}, "two columns for age"),
        ({"likes_jsonl": '[{"user_id": "u1"}]'}, "one object on each line"),
        ({"likes_parquet": "text"}, "not a readable Parquet"),
        ({"likes_xlsx": "text"}, "not a readable Excel"),
    ],
)
def test_faults_of_a_whole_file(tmp_path, files, cause):
    with pytest.raises(BadInput, match=cause):
        read(write(tmp_path, **files))


def test_a_download_that_was_cut_short(tmp_path):
    whole = gzip.compress(("user_id\n" + "".join(f"u{n}\n" for n in range(20_000))).encode())
    rows, report = read(write(tmp_path, users_csv_gz=whole[: len(whole) // 2]))
    assert 0 < len(rows) < 20_000
    assert "cut short" in causes(report)[len(rows) + 2]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_memory_does_not_grow_with_the_file(tmp_path, suffix):
    def peak(rows):
        text = "word " * 1000
        posts = "post_id,text\n" + f"p,{text}\n" * rows if suffix == "csv" else [{"post_id": "p", "text": text}] * rows
        write(tmp_path, **{f"posts_{suffix}": posts})
        tracemalloc.start()
        assert check(tmp_path).loaded == rows
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(9000) < 1.3 * peak(3000)
