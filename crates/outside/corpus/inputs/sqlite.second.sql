-- Queries: joins, grouping, windows, patterns, dates, JSON and recursion.
CREATE TABLE sale AS
WITH RECURSIVE up (n, seed) AS (SELECT 1, 1 UNION ALL SELECT n + 1, seed * 48271 % 2147483647 FROM up LIMIT 1500)
SELECT n AS id, seed % 60 AS item, seed / 60 % 7 AS shop, seed % 9973 / 100.0 AS price,
       date('2020-01-01', (seed % 731) || ' days') AS day
FROM up;
CREATE TABLE item AS SELECT DISTINCT item AS id, char(97 + item % 26, 97 + item * 7 % 26) || '-' || hex(item) AS name FROM sale;

SELECT strftime('%Y-%m', day) AS month, count(*), round(avg(price), 2) FROM sale GROUP BY month ORDER BY 3 DESC LIMIT 3;
SELECT name, count(DISTINCT shop), round(sum(price), 2) FROM sale JOIN item ON item.id = sale.item
WHERE name LIKE '%-3_3%' OR name GLOB '[a-f]*' GROUP BY name ORDER BY 3 DESC LIMIT 3;
SELECT count(*) FROM sale a JOIN sale b ON a.day = b.day AND a.price < b.price;
SELECT shop, round(max(moving), 2) FROM (
  SELECT shop, avg(price) OVER (PARTITION BY shop ORDER BY day, id ROWS 9 PRECEDING) AS moving FROM sale
) GROUP BY shop;
SELECT count(*) FROM item WHERE EXISTS (SELECT 1 FROM sale WHERE sale.item = item.id AND price > 98);
SELECT sum(value ->> 'item'), max(value ->> 'day')
FROM json_each((SELECT json_group_array(json_object('item', item, 'day', day)) FROM sale WHERE shop < 3));
WITH RECURSIVE reach (item) AS (SELECT 1 UNION SELECT sale.id % 60 FROM reach JOIN sale USING (item) WHERE shop = 0)
SELECT count(*) FROM reach;
