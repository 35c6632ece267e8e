# csv, in several dialects.
import csv
import io

ROWS = [["a", 1, 2.5, None, True], ['say "hi"', "x,y", "two\r\nlines", "é→日本", " \\ "], [""], []]
for settings in ({}, dict(delimiter="→", quotechar="é"), dict(quoting=csv.QUOTE_NONNUMERIC),
                 dict(escapechar="\\", doublequote=False), dict(dialect="unix"),
                 dict(quoting=csv.QUOTE_NONE, escapechar="\\"), dict(quoting=csv.QUOTE_NONE)):
    file = io.StringIO(newline="")
    try:
        csv.writer(file, **settings).writerows(ROWS)
        file.seek(0)
        print(ascii(file.getvalue()), ascii(list(csv.reader(file, **settings))))
    except (csv.Error, ValueError) as error:
        print(ascii(file.getvalue()), error)

for lines in (['a,"b'], ['"a"b,c'], ["a\nb"], [" a, 'b'"], ["a^", "b"], ["\r\n", ","], [b"a"],
              ["x" * 9]):
    for strict in False, True:
        limit = csv.field_size_limit(8)
        reader = csv.reader(lines, strict=strict, escapechar="^", skipinitialspace=strict)
        try:
            print(list(reader), reader.line_num)
        except csv.Error as error:
            print(str(error)[:30])
        csv.field_size_limit(limit)

print(list(csv.DictReader(["a,b", "1", "", "1,2,3"], restkey="more", restval="-")))
file = io.StringIO()
writer = csv.DictWriter(file, ["a", "b"], restval="-")
writer.writeheader()
writer.writerow({"b": 1})
try:
    writer.writerow({"c": 1})
except ValueError as error:
    print(repr(file.getvalue()), error)
