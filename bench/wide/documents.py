"""json: records are written, read back and changed."""

import json


def main():
    records = [{"id": n, "name": "sensor %d" % n, "on": n % 3 == 0, "gain": n / 8,
                "tags": ["a", "b\n", None], "place": {"room": n % 11, "floor": -1}}
               for n in range(300)]
    for _ in range(60):
        records = json.loads(json.dumps(records))
        for record in records[::10]:
            record["place"] = json.loads(json.dumps(record["place"]))
            record["id"] += 1
    print(sum(record["id"] for record in records), records[299]["gain"])


main()
