-- RUN: headrace explain --emit ast %s | FileCheck %s --check-prefix=AST
-- AST: group by id

-- RUN: headrace explain --emit ir %s | FileCheck %s --check-prefix=BOUND
-- BOUND: scan @sensors (id, taken, level, note)

-- RUN: headrace explain --emit stages %s | FileCheck %s --check-prefix=STAGES
-- STAGES:      stage0, for each block, on any worker:
-- STAGES-NEXT:   scan @sensors (id, taken, level) where (level > 3)
-- STAGES:        aggregate partial by (id)
-- STAGES-NEXT:   exchange hash (id) -> stage1
-- STAGES-NEXT: stage1, on the owner of each key group:

-- The filter's column is converted first, the others only after the filter, and an unused one never.
-- RUN: headrace explain --emit llvm -D headrace.compile.effort=low %s | FileCheck %s --check-prefix=LOW
-- LOW-LABEL: define void @stage0(
-- LOW:       call i1 @hr_readText_VarChar_to_Int(
-- LOW:       call i1 @hr_{{.*}}reater
-- LOW:       call i1 @hr_readText_VarChar_to_BigInt(
-- LOW-NOT:   call i1 @hr_readText
-- LOW-LABEL: define void @drain1(

-- Inlined, no stub is left.
-- RUN: headrace explain --emit llvm %s | FileCheck %s --check-prefix=HIGH --implicit-check-not=@hr_
-- HIGH: define void @stage0(

-- RUN: headrace explain --emit asm %s | FileCheck %s --check-prefix=ASM
-- ASM: stage0:

SET 'execution.runtime-mode' = 'batch';
CREATE TABLE sensors (id STRING, taken BIGINT, level INT, note DOUBLE)
WITH ('connector' = 'filesystem', 'path' = 'absent.csv', 'format' = 'csv');
SELECT id, MAX(taken) FROM sensors WHERE level > 3 GROUP BY id;
