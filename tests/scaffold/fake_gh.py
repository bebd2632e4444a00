"""Stands in for `gh api`, with GitHub's state in the JSON file that FAKE_GITHUB names."""

import argparse
import json
import os
import sys
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["api"])
parser.add_argument("path")
parser.add_argument("--method", default="GET")
parser.add_argument("--field")
parser.add_argument("--paginate", action="store_true")
parser.add_argument("--silent", action="store_true")
call = parser.parse_args()

store = Path(os.environ["FAKE_GITHUB"])
state = json.loads(store.read_text())
comments = state["comments"]
body = call.field and Path(call.field.removeprefix("body=@")).read_text("utf-8")
assert os.environ["GH_TOKEN"]

match call.method, call.path.removeprefix("repos/team/project").split("/")[1:]:
    case "GET", []:
        print(json.dumps({"private": state["private"]}))
    case "GET", ["pages"]:
        if isinstance(state["pages"], int):
            print(json.dumps({"message": "No"}))
            sys.exit(f"gh: No (HTTP {state['pages']})")
        print(json.dumps(state["pages"]))
    case "GET", ["issues", "7", "comments"]:
        pages = [[comment] for comment in comments] or [[]]
        print(*map(json.dumps, pages if call.paginate else pages[:1]))
    case "POST", ["issues", "7", "comments"]:
        user = {"login": "github-actions[bot]"}
        comments.append({"id": 100 + len(comments), "user": user, "body": body})
    case "PATCH", ["issues", "comments", number]:
        next(one for one in comments if one["id"] == int(number))["body"] = body
    case "DELETE", ["issues", "comments", number]:
        comments.remove(next(one for one in comments if one["id"] == int(number)))
    case _:
        sys.exit("gh: Not Found (HTTP 404)")
store.write_text(json.dumps(state))
