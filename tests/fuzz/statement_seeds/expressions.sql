SELECT -1.5e3, .5, 0x41, b'1', _utf8mb4'a\n' "b", DATE '2020-01-02', TIME '1:2:3.4', @a.b, @@global.x, a->>'$.x' /*!40000 , 1 */ # end
;
DO CASE WHEN a NOT BETWEEN 1 AND 2 OR b IS NOT NULL THEN CAST(a AS DECIMAL(5, 2)) ELSE TRIM(LEADING 'x' FROM `b`) END, a + INTERVAL (1) DAY, (a, b) IN ((SELECT 1, 2)), a LIKE b ESCAPE '!' || EXISTS (SELECT 1);
