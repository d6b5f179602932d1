"""What the search knows about language: words that carry no subject, and words that manuals use for one another."""

from __future__ import annotations

STOP_WORDS = frozenset(
    """
    a about after again all also am an and another any anything are as at be because been before being both but by
    can cannot could did do does doing each even ever every for from get gets getting got had has have having he her
    here his how i if in instead into is it its itself just let like may me might more much must my myself need no nor
    not of off on one only or other our ours out over own please rather really same shall she should so some someone
    something still such than that the their them then there these they this those though through to too until up us
    use used using very via want was way we were what whats when where whether which while who whose why will with
    without would yet you your
    aren't can't couldn't didn't doesn't don't hasn't haven't i'd i'm i've isn't it's shouldn't wasn't what's won't
    der die das und ist ein eine wie ich kann mit von für nicht le la les des une est comment je pour dans que avec
    el los las una cómo como puedo para con por как что для можно это
    """.split()  # noqa: SIM905
)

# Question and function words of Chinese, Japanese and Korean. They end a run of characters.
STOP_RUNS = (
    "是?什么意思|有什么(?:作?用)?|是(?:做|干)?什么|有哪些|会不会|为何|"
    "为什么|為什麼|怎么样|怎么办|怎么|怎麼|怎样|怎樣|如何|什么|什麼|哪些|哪个|哪個|哪里|哪裡|哪种|是否|是不是|有没有|能不能"
    "|可不可以|可以|能否|请问|請問|我们|我們|一个|一個|一下|这个|這個|那个|这些|应该|應該|需要|时候|時候|还是|或者|以及"
    "|[的了吗嗎呢吧啊我你它把]"
    "|について|どうすれば|どうやって|どのように|でしょうか|ください|ですか|ますか|したい|するには|できます|教えて|とは"
    "|어떻게|무엇인가요|무엇|하나요|하려면|인가요|있나요|합니까|습니까|하는|싶어요|싶습니다|알려주세요"
)

# Words that leave a query a request for one name's definition, as in "the signature of `connect`".
ABOUT_A_NAME = frozenset(
    """
    function method class option setting parameter parameters arguments signature syntax definition
    函数 方法 选项 参数 配置项 用法 签名
    """.split()  # noqa: SIM905
)

# What changelogs are called, in titles and in queries.
HISTORY = (
    r"change ?log|change history|(?:release|version|revision) (?:notes|history)|\brelease v?\d|what.s new"
    r"|^(?:changes|news|releases)$|更新日志|更新记录|更新历史|版本历史|发行说明|変更履歴|リリースノート|릴리스 노트"
)
# What source listings are called, in titles, URLs and queries.
LISTING = r"source code|source file|_source\.html|/_modules/|/src(?:-html)?/|源代?码"

# One meaning to a line.
SYNONYMS = """
delete remove drop erase uninstall
create make add define
change modify alter edit update
list show display view print
find search locate lookup
start launch run execute invoke
stop kill terminate cancel abort
disable deactivate suppress prevent
enable activate allow permit
configure configuration setting option parameter
argument parameter
error exception failure fail
folder directory
fast speed performance slow
big large huge
maximum max limit
minimum min
check verify validate test
save store write persist
read load
fetch retrieve download obtain
convert cast transform
copy duplicate clone
combine merge join concatenate
permission privilege
login authenticate authentication
function method routine
deprecated obsolete
upgrade migrate
restore recover
sort order
size length
删除 移除 卸载 清除
创建 新建 建立 添加 新增
修改 更改 改变 变更 编辑
查看 显示 列出
查找 搜索 搜寻 查询 寻找
启动 运行 执行
停止 终止 结束 退出
禁用 关闭 停用 禁止
启用 开启 打开 允许
配置 设置 设定
参数 选项
错误 报错 异常 失败 出错
目录 文件夹
默认 缺省 预设
用户 使用者
账号 帐号 账户 帐户
密码 口令
登录 登陆 登入
升级 更新
检查 校验 验证
保存 存储 储存
文件 档案
区别 差异 不同
函数 方法
示例 例子 范例
恢复 还原
复制 拷贝
命令 指令
"""
