-- Changes: inserts under indexes and a trigger, updates, upserts, a rollback and deletes.
PRAGMA foreign_keys = ON;
CREATE TABLE account (id INTEGER PRIMARY KEY, name TEXT UNIQUE, balance INTEGER CHECK (balance > -1000000));
CREATE TABLE transfer (id INTEGER PRIMARY KEY, payer REFERENCES account, payee REFERENCES account, amount, note);
CREATE INDEX by_payer ON transfer (payer, amount);
CREATE TABLE tally (note TEXT PRIMARY KEY, uses) WITHOUT ROWID;
CREATE TRIGGER book AFTER INSERT ON transfer BEGIN
  UPDATE account SET balance = balance - new.amount WHERE id = new.payer;
  UPDATE account SET balance = balance + new.amount WHERE id = new.payee;
END;
CREATE VIEW number AS WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 1500) SELECT n FROM up;

BEGIN;
INSERT INTO account SELECT n, printf('holder %x', n * 2654435761 % 1000003), 1000 FROM number WHERE n <= 500;
INSERT INTO transfer SELECT n, n * 7919 % 500 + 1, n * n % 499 + 1, n * 31 % 97, 'invoice ' || (n * n % 211) FROM number;
COMMIT;
INSERT INTO tally SELECT note, 1 FROM transfer WHERE true ON CONFLICT DO UPDATE SET uses = uses + 1;

SAVEPOINT attempt;
UPDATE transfer SET amount = amount * 2, note = note || ' (doubled)' WHERE id % 2;
ROLLBACK TO attempt;
RELEASE attempt;
DELETE FROM transfer WHERE amount < 30;
ALTER TABLE account ADD COLUMN grade TEXT DEFAULT 'plain';
UPDATE account SET grade = 'gold' WHERE balance > 1100;

SELECT grade, count(*), sum(balance) FROM account GROUP BY grade;
SELECT count(*), sum(amount) FROM transfer;
SELECT * FROM tally ORDER BY uses DESC, note LIMIT 3;
PRAGMA integrity_check;
