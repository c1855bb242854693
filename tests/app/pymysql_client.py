"""Uses a server through PyMySQL, as an application would. Usage: pymysql_client.py SOCKET."""

import sys
import unittest
from datetime import date, datetime, timedelta
from decimal import Decimal

import pymysql
from pymysql.constants import CLIENT
from pymysql.cursors import SSCursor

SOCKET = sys.argv.pop()


class Application(unittest.TestCase):
    def connect(self, **options):
        connection = pymysql.connect(unix_socket=SOCKET, user="app", database="main", **options)
        self.addCleanup(connection.close)
        return connection

    def test_values_come_back_as_they_went_in(self):
        cursor = self.connect().cursor()
        cursor.execute(
            "CREATE TABLE kinds (a BIGINT UNSIGNED, b DECIMAL(20, 3), c DOUBLE, d TEXT, e BLOB,"
            " f DATE, g DATETIME(6), h ENUM('x', 'y'))"
        )
        moment = datetime(2024, 2, 29, 3, 4, 5, 6)
        rows = (
            (2**64 - 1, Decimal("-1.250"), 0.1, "it's \\ 😀\n", b"\0\xff'", date(1969, 1, 2), moment, "y"),
            (None,) * 8,
        )
        self.assertEqual(cursor.executemany(f"INSERT INTO kinds VALUES ({', '.join(['%s'] * 8)})", rows), 2)
        cursor.execute("SELECT * FROM kinds")
        self.assertEqual(repr(cursor.fetchall()), repr(rows))
        cursor.execute("SELECT COUNT(*), SUM(b), MAX(d), TIME(MAX(g)) FROM kinds")
        totals = (2, Decimal("-1.250"), rows[0][3], timedelta(seconds=11045, microseconds=6))
        self.assertEqual(repr(cursor.fetchone()), repr(totals))

    def test_others_see_a_transaction_only_once_it_commits(self):
        writer = self.connect()
        cursor, reader = writer.cursor(), self.connect(autocommit=True).cursor()
        cursor.execute("CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, item CHAR(9) UNIQUE)")
        cursor.execute("INSERT INTO orders (item) VALUES ('lost')")
        writer.rollback()
        cursor.execute("INSERT INTO orders (item) VALUES ('fern')")
        number = cursor.lastrowid
        with self.assertRaises(pymysql.IntegrityError):
            cursor.execute("INSERT INTO orders (item) VALUES ('fern')")
        self.assertEqual(reader.execute("SELECT * FROM orders"), 0)
        writer.commit()
        reader.execute("SELECT * FROM orders")
        self.assertEqual(reader.fetchall(), ((number, "fern"),))

    def test_several_results_stream_in_latin1(self):
        connection = self.connect(charset="latin1", client_flag=CLIENT.MULTI_STATEMENTS)
        cursor = connection.cursor(SSCursor)
        cursor.execute("SELECT %s; SELECT CHAR_LENGTH(%s)", ("5 € für", "ü"))
        self.assertEqual(list(cursor), [("5 € für",)])
        self.assertTrue(cursor.nextset())
        self.assertEqual(list(cursor), [(1,)])
        connection.ping(reconnect=False)


if __name__ == "__main__":
    unittest.main()
