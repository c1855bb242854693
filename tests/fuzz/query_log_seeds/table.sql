/*M!999999\- enable the sandbox mode */ CREATE TABLE shop.t (a INT /*!80023 INVISIBLE */, KEY k (a(3)), FOREIGN KEY (a) REFERENCES `shop`.u (b))
/*!50100 TABLESPACE s */ ENGINE=InnoDB AS WITH c (n) AS (SELECT /*+ BKA(x) */ EXTRACT(DAY FROM x.d) FROM x UNION SELECT "a\"b") SELECT @v, n FROM c ORDER BY 1 ASC LIMIT 1, 2;
